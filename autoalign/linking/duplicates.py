"""The rate of duplicates in each input, and the odds that it gives an entity of having a further partner."""

import numpy as np

from autoalign.core.arrays import Floats, Ints, Mask, distinct, group_max, sums
from autoalign.evidence.fields.contents import Content
from autoalign.evidence.materials import Materials
from autoalign.evidence.words import Words
from autoalign.linking.assignment import Assignment
from autoalign.linking.comparisons import Comparisons
from autoalign.linking.grades import SAME, SLIGHT, grades_of_names

_TIE = 2.0  # log-odds; duplicates differ by a typo or a missing field
_MARGIN = 1.1  # namesakes need not be quite as common in one input as in the other
_SINGLING_OUT, _LEAST_POPULATION = 0.35, 300  # of log(entities), as match weights are tempered by as much
_BY_CHANCE, _PRIOR_SINGLES = 2, 20  # pseudo-counts of entities with two corroborated partners, and with one
_LEAST_CORROBORATED = 0.3  # a smaller share of the links would magnify chance too far
_SAME_RECORD = 0.999
HIGHEST_RATE = 0.8

Rates = tuple[float, float]  # the shares of the source's and of the target's linked entities with further partners


def are_corroborated(materials: Materials, compared: Comparisons) -> Mask:
    """The pairs with like names whose other fields would single each other out too.

    Namesakes lack the second, and relatives or sister products the first.
    """
    weights = np.zeros(len(compared.pairs), np.float32)
    for field in materials.field_pairs.evidence:
        if field.content != Content.NAME:
            weights += np.nan_to_num(compared.scores[field.name] - np.float32(field.neutral)) * field.weight
    found: Mask = weights > _SINGLING_OUT * np.log(max(materials.population, _LEAST_POPULATION))
    found[found] = np.isin(grades_of_names(materials.differences.mildest(compared.pairs[found])), (SAME, SLIGHT))
    return found


def are_copies(compared: Comparisons) -> Mask:
    """The pairs whose whole records are the same."""
    return compared.scores.get(Words.name, np.zeros(len(compared.pairs))) > _SAME_RECORD


def rates_by_ties(assignment: Assignment, sizes: tuple[int, int]) -> Rates:
    """Duplicates show as likely candidates of one entity that tie.

    So do namesakes, but those are about as dense in either input. Only the ties beyond that count.
    """
    ties, linked = [], []
    for end, message in zip(assignment.pairs.ends, assignment.messages, strict=True):
        size = end.max(initial=0) + 1
        best = group_max(end, message, size, -np.inf)
        ties.append(np.count_nonzero(sums(end, message > np.maximum(best[end] - _TIE, 0), size) > 1))
        linked.append(np.count_nonzero(best > 0))

    def rate(side: int) -> float:
        # An entity's candidates are in the other input, so a larger one gives more ties by chance.
        by_chance = _MARGIN * (ties[1 - side] + 1) * sizes[1 - side] / max(sizes[side], 1)
        by_chance *= (linked[side] + 1) / (max(linked) + 1)  # each duplicate there repeats its entity's tie
        beyond_chance = ties[side] - by_chance - np.sqrt(by_chance)
        return float(beyond_chance / (linked[side] + 1))

    return rate(0), rate(1)


def rate_by_corroboration(assignment: Assignment, side: int, corroborated: Mask) -> float:
    """Of the entities with a likely partner that is corroborated, the share with a second one.

    It holds where both inputs have duplicates. A second partner is corroborated only as often as a first, which
    the estimate makes up for.
    """
    end, is_likely = assignment.pairs.ends[side], assignment.messages[side] > 0
    partners = np.bincount(end[is_likely & corroborated])
    with_one, with_two = np.count_nonzero(partners), np.count_nonzero(partners > 1)
    share_corroborated = max(with_one / (len(distinct(end[is_likely])) + 1), _LEAST_CORROBORATED)
    return float((with_two - _BY_CHANCE) / (with_one + _PRIOR_SINGLES) / share_corroborated)


def further_odds(end: Ints, log_odds: Floats, rate: float) -> Floats:
    """The rarer duplicates are, the closer a further partner must come to the best one."""
    if not rate:
        return np.zeros(len(end))
    gap = group_max(end, log_odds, end.max(initial=0) + 1, -np.inf)[end] - log_odds
    return rate ** (1 + gap.astype(float) / _TIE)
