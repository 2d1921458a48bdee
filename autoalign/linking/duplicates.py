"""The rate of duplicates in each input, and the odds that it gives an entity of having a further partner."""

import numpy as np

from autoalign.core.arrays import Floats, Ints, group_max, sums
from autoalign.linking.assignment import Assignment

_TIE = 2.0  # log-odds; duplicates differ by a typo or a missing field
_MARGIN = 1.1  # namesakes need not be quite as common in one input as in the other
HIGHEST_RATE = 0.5

Rates = tuple[float, float]  # the shares of the source's and of the target's linked entities with further partners


def duplicate_rates(assignment: Assignment, sizes: tuple[int, int]) -> Rates:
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
        beyond_chance = ties[side] - by_chance - np.sqrt(by_chance)
        return float(np.clip(beyond_chance / (linked[side] + 1), 0, HIGHEST_RATE))

    return rate(0), rate(1)


def further_odds(end: Ints, log_odds: Floats, rate: float) -> Floats:
    """The rarer duplicates are, the closer a further partner must come to the best one."""
    if not rate:
        return np.zeros(len(end))
    gap = group_max(end, log_odds, end.max(initial=0) + 1, -np.inf)[end] - log_odds
    return rate ** (1 + gap.astype(float) / _TIE)
