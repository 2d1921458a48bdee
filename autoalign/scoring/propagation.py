"""The odds of each candidate pair, given how many partners an entity may have."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from autoalign.constants.limits import NEGLIGIBLE, STEPS
from autoalign.core.arrays import Floats, Ints, Mask
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT, Pairs

_PASSES = 2
_EXTREME = 80.0  # log-odds; products of higher odds would overflow

# For a source node and for a target node: the odds of a further partner, as a share of those of a first one
Further = tuple[float, float]
ONE_TO_ONE: Further = (0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Odds:
    probability: Floats
    # The log-odds against having no partner, for one end, once the other end's other suitors have had their say.
    for_source: Floats
    for_target: Floats

    @property
    def is_link(self) -> Mask:
        return self.probability > MORE_LIKELY_THAN_NOT

    @property
    def log_odds(self) -> Floats:
        return logit(self.probability.clip(1e-12, 1 - 1e-12))


@dataclass(frozen=True, eq=False)
class Scores:
    log_odds: Floats  # of each pair by itself
    odds: Odds  # given its rivals


def propagate(pairs: Pairs, log_odds: Floats, further: Further = ONE_TO_ONE, start: Odds | None = None) -> Odds:
    """Belief propagation. `log_odds` weighs each link against leaving both its ends without a partner.

    `start` is an earlier result for the same pairs, from which this one is reached sooner.
    """
    odds = np.exp(log_odds.astype(np.float64).clip(-_EXTREME, _EXTREME))
    claims = np.exp(start.for_source) if start else _sweep(pairs, odds, odds, further)
    for _ in range(1 if start else _PASSES):
        claims = _sweep(pairs, odds, _settle_contests(pairs, odds, claims, further), further)
    source_is_free = _freedom(pairs.source, claims, further[0])
    bids = odds * source_is_free
    # The two ends see the same odds once all has settled. Until then, the lower is the safer.
    final = np.minimum(claims * source_is_free, bids * _freedom(pairs.target, bids, further[1]))
    return Odds(final / (1 + final), np.log(claims), np.log(bids))


def _settle_contests(pairs: Pairs, odds: Floats, claims: Floats, further: Further) -> Floats:
    """Most pairs are hopeless or unopposed after a sweep or two. Only the others need many more."""
    live = np.flatnonzero(claims * _freedom(pairs.source, claims, further[0]) > NEGLIGIBLE)
    source, target = pairs.source[live], pairs.target[live]
    contested = live[(np.bincount(source)[source] > 1) | (np.bincount(target)[target] > 1)]
    rivals = Pairs(*(np.unique(end[contested], return_inverse=True)[1] for end in pairs.ends))
    strengths, settled = odds[contested], claims[contested]
    for _ in range(STEPS):
        settled = _sweep(rivals, strengths, settled, further)
    claims[contested] = settled
    return claims


def _sweep(pairs: Pairs, odds: Floats, claims: Floats, further: Further) -> Floats:
    bids = odds * _freedom(pairs.source, claims, further[0])
    return odds * _freedom(pairs.target, bids, further[1])


def _freedom(end: Ints, offers: Floats, further: float) -> Floats:
    """For each pair, the share of its odds that is left once one of its ends has weighed its other offers."""
    if not further:
        return 1 / (1 + _sum_of_others(end, offers))
    # The odds of taking any of the others, each one after the first at a discount
    taken = np.expm1(_sum_of_others(end, np.log1p(further * offers)).clip(max=_EXTREME)) / further
    return (1 + further * taken) / (1 + taken)


def _sum_of_others(end: Ints, offers: Floats) -> Floats:
    others = np.bincount(end, offers)[end] - offers
    # Taking a huge offer from its own total rounds the rest away, so there the rest is added up anew.
    huge = np.flatnonzero(offers > 1e9 * (others + 1))
    if len(huge):
        offers = offers.copy()
        offers[huge] = 0
        others[huge] = np.bincount(end, offers)[end[huge]]
    return others
