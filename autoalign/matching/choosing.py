"""Which candidate pairs become links."""

import numpy as np

from autoalign.constants.amounts import COMMON, RARE
from autoalign.core.arrays import Floats, Ints, Mask, group_max, mask_of, rank_within, sums
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT, Pairs


def likeliest(pairs: Pairs, probability: Floats, many_partners: tuple[bool, bool], least: float) -> Ints:
    """The rows that are the best of each end that can have only one partner."""
    likely = np.flatnonzero(probability > least)
    is_best = np.ones(len(likely), bool)
    for end in _single_ends(pairs, many_partners):
        is_best &= rank_within(end[likely], probability[likely]) == 0
    return likely[is_best]


def clear_winners(pairs: Pairs, probability: Floats, many_partners: tuple[bool, bool]) -> Mask:
    """A pair that is not twice as likely as its nearest rival would be a toss of a coin."""
    is_best = mask_of(likeliest(pairs, probability, many_partners, RARE), len(pairs))
    others = np.where(is_best, 0, probability)
    for end in _single_ends(pairs, many_partners):
        is_best &= probability >= 2 * group_max(end, others, end.max(initial=0) + 1)[end]
    return is_best


def count_ties(pairs: Pairs, probability: Floats, chosen: Mask) -> int:
    """How many entities probably have a partner, but several candidates for it and no link."""
    ties = 0
    for end in pairs.ends:
        size = end.max(initial=0) + 1
        has_partner = sums(end, probability, size) > MORE_LIKELY_THAN_NOT
        has_rivals = sums(end, probability > COMMON, size) > 1
        ties += int(np.count_nonzero(has_partner & has_rivals & (sums(end, chosen, size) == 0)))
    return ties


def _single_ends(pairs: Pairs, many_partners: tuple[bool, bool]) -> list[Ints]:
    return [end for end, may_have_many in zip(pairs.ends, many_partners, strict=True) if not may_have_many]
