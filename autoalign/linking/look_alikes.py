"""Tells links from look-alikes: twins, namesakes and sister products, which agree in nearly everything else.

Real errors come in all sizes. So where likely pairs show gross differences in a name, a date or a place, and next to
no slight ones, those differences are no errors: they part two entities.
"""

from collections.abc import Iterator

import numpy as np

from autoalign.core.arrays import Floats, Ints, Mask
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT, Pairs
from autoalign.entities.names import in_other_tongues
from autoalign.evidence.fields.levels import AGREEING
from autoalign.evidence.identifiers import Identifiers
from autoalign.evidence.materials import Materials
from autoalign.evidence.names.differences import Difference
from autoalign.linking.assignment import Assignment
from autoalign.linking.comparisons import Comparisons

# How far two values differ. Names have three grades of gross difference: added words, other words, other markers.
_UNKNOWN, _SAME, _SLIGHT, _GROSS = -1, 0, 1, 2
_FIRST_OF_EACH_GRADE = Difference.NONE, Difference.QUALIFIER, Difference.MODIFIER, Difference.WORDS, Difference.MARKERS
_SLIGHT_DATE, _SLIGHT_PLACE, _SAME_PLACE = 2, 2, 3  # the comparison levels at which these start
_SLIGHT_YEARS = 1.1

_AS_COMMON = 0.05  # the rate of slighter errors at which gross ones may be as common
_LEAST_ERRORS = 0.1  # pseudo-count of gross errors
# Where fewer pairs than these agree for each that differs, the two inputs follow different schemes.
_AGREEING_NAMES_FOR_A_DIFFERENCE, _AGREEING_VALUES_FOR_A_DIFFERENCE = 1.5, 0.3
_LOOK_ALIKES_FOR_AN_AGREEMENT = 2.0  # at most, for each beyond those
_ODDS_OF_OTHER_SIGNS = 20  # nothing else tells C from C++
_HOPELESS, _MOST_EXPLAINED = -3.0, 13.0  # log-odds; look-alikes do not share more than this
_WITNESSES_FOR_A_LOOK_ALIKE = 2.0
_AS_ALIKE, _LEAST_OF_A_WITNESS = 3.0, 7.0  # log-odds


def look_alike_weights(materials: Materials, compared: Comparisons, found: Assignment) -> Floats:
    """What each pair's log-odds lose to a third hypothesis: whatever speaks for a link speaks for look-alikes too."""
    weights = np.zeros(len(found.pairs), np.float32)
    is_stated = compared.scores.get(Identifiers.name, weights) > 0
    rows = np.flatnonzero((found.log_odds > _HOPELESS) & ~is_stated)
    pairs, is_likely = found.pairs[rows], found.probability[rows] > MORE_LIKELY_THAN_NOT
    log_odds, odds = found.log_odds[rows], np.zeros(len(pairs))
    for grades in _grades_of_fields(materials, pairs):
        odds += _odds_by_grade(grades, is_likely, log_odds, _AGREEING_VALUES_FOR_A_DIFFERENCE)
    if "wording" not in materials.without:
        difference = materials.differences.mildest(pairs)
        difference[in_other_tongues(*materials.names, *pairs.ends)] = _UNKNOWN
        grades = np.searchsorted(_FIRST_OF_EACH_GRADE, difference, "right") - 1
        odds += _odds_by_grade(grades, is_likely, log_odds, _AGREEING_NAMES_FOR_A_DIFFERENCE)
        odds[difference == Difference.SIGNS] += _ODDS_OF_OTHER_SIGNS
    doubted = np.flatnonzero(odds)
    odds[doubted[_share_a_key(materials, pairs[doubted])]] = 0
    weights[rows] = -np.log1p(odds * (1 + np.exp(log_odds.clip(max=_MOST_EXPLAINED))))
    return weights


def _odds_by_grade(grades: Ints, is_likely: Mask, log_odds: Floats, agreements: float) -> Floats:
    """The odds of look-alikes against a link. The errors of each grade are extrapolated from those of the slighter."""
    counts = np.bincount(grades[is_likely & (grades != _UNKNOWN)], minlength=_GROSS)
    same, errors = counts[_SAME], counts[_SLIGHT]
    most = _LOOK_ALIKES_FOR_AN_AGREEMENT * (same - agreements * counts[_SLIGHT:].sum())
    odds = np.zeros(len(grades))
    for grade, count in enumerate(counts[_GROSS:], _GROSS):
        expected = errors * errors / (same + errors + 1) / _AS_COMMON + _LEAST_ERRORS
        if not count:
            continue
        # Pairs that are as alike, but lose to a rival, are look-alikes for sure.
        is_as_alike = log_odds >= max(
            float(np.median(log_odds[is_likely & (grades == grade)])) - _AS_ALIKE, _LEAST_OF_A_WITNESS
        )
        witnesses = np.count_nonzero(is_as_alike & ~is_likely & (grades == grade))
        expected = min(expected, max(count - witnesses / _WITNESSES_FOR_A_LOOK_ALIKE, _LEAST_ERRORS))
        if (look_alikes := max(min(count - expected, most), 0)) > 0:
            odds[grades == grade] = look_alikes / (count - look_alikes)
        errors += count - look_alikes
    return odds


def _grades_of_fields(materials: Materials, pairs: Pairs) -> Iterator[Ints]:
    """Of the fields that do not change. Any other may be replaced whole, as an address is when someone moves."""
    for field in materials.field_pairs.evidence:
        if field.is_date:
            level = field.levels(pairs)
            is_slight = (level >= _SLIGHT_DATE) | field.within(pairs, _SLIGHT_YEARS)
            yield np.select([level < 0, level == AGREEING, is_slight], [_UNKNOWN, _SAME, _SLIGHT], _GROSS)
        elif field.is_place:
            level = field.levels(pairs)
            yield np.select(
                [level < 0, level >= _SAME_PLACE, level >= _SLIGHT_PLACE], [_UNKNOWN, _SAME, _SLIGHT], _GROSS
            )
        elif field.numbers_a_part:
            level = field.levels(pairs)
            yield np.select([level < 0, level == AGREEING], [_UNKNOWN, _SAME], _GROSS)
        elif field.has_markers:
            yield np.select([field.markers_conflict(pairs), field.levels(pairs) == AGREEING], [_GROSS, _SAME], _UNKNOWN)


def _share_a_key(materials: Materials, pairs: Pairs) -> Mask:
    shared = np.zeros(len(pairs), bool)
    for field in materials.field_pairs.evidence:
        if field.is_key:
            shared |= field.levels(pairs) == AGREEING
    return shared
