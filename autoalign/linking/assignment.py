"""Assignment: each pair's posterior probability, given its rivals, by loopy belief propagation.

An entity has one partner, unless that partner has duplicates in its input.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from autoalign.core.arrays import Floats, Ints, Mask, group_max, mask_of, rank_within, sums
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT, Pairs

NEGLIGIBLE = 1e-4  # pairs less likely than this take no part in contests
_PASSES, _SWEEPS_OF_CONTESTS = 2, 6
_SERIOUS = 0.1  # the probability from which a candidate takes part in a tie
_HUGE = 1e9
_EXTREME = 80.0  # log-odds; products of higher odds would overflow

# For each pair, at its source and at its target: its odds as a further partner, as a share of those as the only one
Further = tuple[Floats, Floats]


@dataclass(frozen=True, eq=False)
class Assignment:
    pairs: Pairs
    log_odds: Floats  # of each pair by itself
    posterior_log_odds: Floats  # given its rivals
    # The messages to each end: the pair's log-odds, once the rivals at its other end are weighed
    to_source: Floats
    to_target: Floats

    @property
    def messages(self) -> tuple[Floats, Floats]:
        return self.to_source, self.to_target

    @cached_property
    def probability(self) -> Floats:
        return expit(self.posterior_log_odds)

    def shifted(self, change: float) -> "Assignment":
        """The messages under another prior, with the rivals as they are."""
        return replace(self, to_source=self.to_source + change, to_target=self.to_target + change)

    def winners(self) -> Mask:
        """The pairs that are at least twice as likely as any rival that they exclude. Others are ties."""
        rows = np.flatnonzero(self.probability > NEGLIGIBLE / 2)  # no other is half as likely as a winner
        probability = self.probability[rows]
        wins = probability > NEGLIGIBLE
        for end in self.pairs[rows].ends:
            size, is_best = end.max(initial=0) + 1, rank_within(end, probability) == 0
            best, second = (group_max(end[some], probability[some], size)[end] for some in (is_best, ~is_best))
            rival = np.minimum(np.where(is_best, second, best), 1 - probability)
            wins &= probability >= 2 * rival
        return mask_of(rows[wins], len(self.pairs))


def assign(pairs: Pairs, log_odds: Floats, further: Further | None = None) -> Assignment:
    """`log_odds` weighs each link against leaving both its ends without a partner."""
    further = further or (np.zeros(len(pairs)), np.zeros(len(pairs)))
    odds = _odds(log_odds)
    to_source = _sweep(pairs, odds, odds, further)
    for _ in range(_PASSES):
        to_source = _sweep(pairs, odds, _settle_contests(pairs, odds, to_source, further), further)
    # A hopeless pair takes no part in contests, yet its message may matter two steps away.
    to_source = _sweep(pairs, odds, to_source, further)
    source_is_free = _availability(pairs.source, to_source, further[0])
    to_target = odds * source_is_free
    # The two ends see the same odds once all has settled. Until then, the lower is the safer.
    final = np.minimum(to_source * source_is_free, to_target * _availability(pairs.target, to_target, further[1]))
    return Assignment(pairs, log_odds, np.log(final), np.log(to_source), np.log(to_target))


def _odds(log_odds: Floats) -> Floats:
    return np.exp(log_odds.astype(np.float64).clip(-_EXTREME, _EXTREME))


def _settle_contests(pairs: Pairs, odds: Floats, to_source: Floats, further: Further) -> Floats:
    """Most pairs are hopeless or unopposed after a sweep or two. Only the others need many more."""
    live = np.flatnonzero(to_source * _availability(pairs.source, to_source, further[0]) > NEGLIGIBLE)
    source, target = pairs.source[live], pairs.target[live]
    contested = live[(np.bincount(source)[source] > 1) | (np.bincount(target)[target] > 1)]
    rivals = pairs[contested]
    strengths, settled, of_rivals = (
        odds[contested],
        to_source[contested],
        (further[0][contested], further[1][contested]),
    )
    for _ in range(_SWEEPS_OF_CONTESTS):
        settled = _sweep(rivals, strengths, settled, of_rivals)
    to_source[contested] = settled
    return to_source


def _sweep(pairs: Pairs, odds: Floats, to_source: Floats, further: Further) -> Floats:
    to_target = odds * _availability(pairs.source, to_source, further[0])
    return odds * _availability(pairs.target, to_target, further[1])


def _availability(end: Ints, messages: Floats, further: Floats) -> Floats:
    """For each pair, the share of its odds that is left once one of its ends has weighed its other pairs."""
    others = _sum_of_others(end, messages)
    return (1 + further * others) / (1 + others)


def _sum_of_others(end: Ints, odds: Floats) -> Floats:
    others = np.bincount(end, odds)[end] - odds
    # Taking huge odds from their own total rounds the rest away, so there the rest is added up anew.
    huge = np.flatnonzero(odds > _HUGE)
    huge = huge[odds[huge] > _HUGE * (others[huge] + 1)]
    if len(huge):
        odds = odds.copy()
        odds[huge] = 0
        others[huge] = np.bincount(end, odds)[end[huge]]
    return others


def count_ties(pairs: Pairs, probability: Floats, chosen: Mask) -> int:
    """How many entities probably have a partner, but several candidates for it and no link."""
    ties = 0
    for end in pairs.ends:
        size = end.max(initial=0) + 1
        has_partner = sums(end, probability, size) > MORE_LIKELY_THAN_NOT
        has_rivals = sums(end, probability > _SERIOUS, size) > 1
        ties += int(np.count_nonzero(has_partner & has_rivals & (sums(end, chosen, size) == 0)))
    return ties
