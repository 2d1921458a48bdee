"""Tells links from look-alikes: twins, namesakes and sister products, which agree in nearly everything else.

Real errors come in all sizes. So where likely pairs show gross differences in a name, a date or a place, and next to
no slight ones, those differences are no errors: they part two entities.
"""

from collections.abc import Sequence

import numpy as np

from autoalign.core.arrays import Floats, Ints, Mask
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT
from autoalign.entities.names import in_other_tongues
from autoalign.evidence.codes import SharedCodes
from autoalign.evidence.fields.contents import Content
from autoalign.evidence.fields.levels import AGREEING
from autoalign.evidence.identifiers import are_identified
from autoalign.evidence.materials import Materials
from autoalign.evidence.names.differences import Difference
from autoalign.evidence.names.meaning import Meaning
from autoalign.evidence.words import Lead
from autoalign.linking.assignment import Assignment
from autoalign.linking.comparisons import Comparisons
from autoalign.linking.grades import GROSS, SAME, SLIGHT, UNKNOWN, grades_of_fields, grades_of_names

_HOPELESS, _MOST_EXPLAINED = -3.0, 12.0  # log-odds; beside their lead, look-alikes share no more than the latter
_SAME_MEANING = 0.4  # the score from which other words are a slight difference
_ODDS_OF_OTHER_SIGNS = 20  # nothing else tells C from C++
_AS_COMMON = 0.05  # the rate of slighter errors at which gross ones may be as common
# The errors of each gross grade, for each of all slighter ones. Two inputs may word their names quite differently.
# Within one, names that differ in words or markers, and seldom in less, are those of sister products.
_MOST_GROWTH, _MOST_GROWTH_OF_NAMES_IN_ONE_INPUT = (4.0, 4.0, 4.0), (4.0, 1.3, 0.1)
_CODE_OF_TWO = 0.55  # the score of a code that nothing else in the input has
_LEAST_ERRORS = 0.1  # pseudo-count of gross errors
# Where fewer pairs than these agree for each that differs, two inputs follow different schemes.
_AGREEING_NAMES, _AGREEING_VALUES = 1.5, 0.3
_LOOK_ALIKES_FOR_AN_AGREEMENT = 2.0  # at most, for each beyond those
_RUNNERS_UP_FOR_A_LOOK_ALIKE = 2.0
_AS_ALIKE, _LEAST_ALIKE = 3.0, 7.0  # log-odds: how far below the likely pairs such a runner-up may be, and its least


def look_alike_weights(materials: Materials, compared: Comparisons, found: Assignment) -> Floats:
    """What each pair's log-odds lose to a third hypothesis: whatever speaks for a link speaks for look-alikes too."""
    rows = np.flatnonzero((found.log_odds > _HOPELESS) & ~are_identified(compared.scores, len(found.pairs)))
    pairs, log_odds, is_likely = found.pairs[rows], found.log_odds[rows], found.probability[rows] > MORE_LIKELY_THAN_NOT
    fields = materials.field_pairs.evidence
    is_one_input = materials.source is materials.target
    once, same = (pairs.undirected() if is_one_input else pairs).unique()
    levels = [field.levels(once)[same] for field in fields]

    def odds_by(grades: Ints, agreeing: float, may_differ_in_scheme: bool, growth: Sequence[float]) -> Floats:
        most = _most_look_alikes(grades[is_likely], agreeing) if may_differ_in_scheme and not is_one_input else np.inf
        return _odds_by_grade(grades, is_likely, log_odds, most, growth)

    odds, weights = np.zeros(len(pairs)), np.zeros(len(found.pairs), np.float32)
    for grades, may_differ_in_scheme in grades_of_fields(fields, levels, pairs):
        odds += odds_by(grades, _AGREEING_VALUES, may_differ_in_scheme, _MOST_GROWTH)
    if "wording" not in materials.without:
        differences = materials.differences.mildest(once)[same]
        differences[in_other_tongues(*materials.names, *pairs.ends)] = UNKNOWN
        is_translated = compared.scores.get(Meaning.name, weights)[rows] > _SAME_MEANING
        is_translated &= ~materials.source.is_term[pairs.source]  # sibling terms are close in meaning too
        differences[is_translated & (differences == Difference.WORDS)] = Difference.TYPO
        has_own_code = is_one_input & (compared.scores.get(SharedCodes.name, weights)[rows] > _CODE_OF_TWO)
        differences[has_own_code & (differences == Difference.WORDS)] = UNKNOWN
        growth = _MOST_GROWTH_OF_NAMES_IN_ONE_INPUT if is_one_input else _MOST_GROWTH
        odds += odds_by(grades_of_names(differences), _AGREEING_NAMES, True, growth)
        odds[differences == Difference.SIGNS] += _ODDS_OF_OTHER_SIGNS
    for field, level in zip(fields, levels, strict=True):
        if field.content == Content.KEY:
            odds[level == AGREEING] = 0
    lead = Lead.weight * np.nan_to_num(compared.scores.get(Lead.name, weights)[rows])
    weights[rows] = -np.log1p(odds * (1 + np.exp(np.minimum(log_odds, _MOST_EXPLAINED + lead))))
    return weights


def _most_look_alikes(grades: Ints, agreeing: float) -> float:
    beyond_those_needed = np.count_nonzero(grades == SAME) - agreeing * np.count_nonzero(grades >= SLIGHT)
    return float(_LOOK_ALIKES_FOR_AN_AGREEMENT * beyond_those_needed)


def _odds_by_grade(grades: Ints, is_likely: Mask, log_odds: Floats, most: float, growth: Sequence[float]) -> Floats:
    """The odds of look-alikes against a link. The errors of each grade are extrapolated from those of the slighter."""
    counts = np.bincount(grades[is_likely & (grades != UNKNOWN)], minlength=GROSS)
    odds, errors = np.zeros(len(grades)), counts[SLIGHT]
    for grade in (GROSS + np.flatnonzero(counts[GROSS:])).tolist():
        of_grade, count = grades == grade, counts[grade]
        expected_errors = errors * min(errors / (counts[SAME] + errors + 1) / _AS_COMMON, growth[grade - GROSS])
        by_runners_up = _count_runners_up(log_odds[of_grade], is_likely[of_grade]) / _RUNNERS_UP_FOR_A_LOOK_ALIKE
        look_alikes = max(min(max(count - expected_errors, by_runners_up), count - _LEAST_ERRORS, most), 0)
        odds[of_grade] = look_alikes / (count - look_alikes)
        errors += count - look_alikes
    return odds


def _count_runners_up(log_odds: Floats, is_likely: Mask) -> int:
    """Pairs that are about as alike as the likely ones, but lose to a rival, are look-alikes for sure."""
    least = max(float(np.median(log_odds[is_likely])) - _AS_ALIKE, _LEAST_ALIKE)
    return int(np.count_nonzero(log_odds[~is_likely] >= least))
