"""The odds of each candidate pair, given that an entity has one partner at most."""

from dataclasses import dataclass

import numpy as np

from autoalign.core.arrays import Floats, Ints
from autoalign.core.pairs import Pairs

_PASSES, _SWEEPS_A_PASS = 2, 10
_NEGLIGIBLE, _EXTREME = 1e-4, 80.0


@dataclass(frozen=True, eq=False)
class Odds:
    probability: Floats
    # The log-odds against having no partner, for one end, once the other end's other suitors have had their say.
    for_source: Floats
    for_target: Floats


def propagate(pairs: Pairs, log_odds: Floats, one_to_one: bool, start: Odds | None = None) -> Odds:
    """Belief propagation. `log_odds` weighs each link against leaving both its ends without a partner.

    `start` is an earlier result for the same pairs, from which this one is reached sooner.
    """
    odds = np.exp(log_odds.astype(np.float64).clip(-_EXTREME, _EXTREME))
    claims = odds
    if one_to_one:
        claims = np.exp(start.for_source) if start else _sweep(pairs, odds, odds)
        for _ in range(1 if start else _PASSES):
            claims = _sweep(pairs, odds, _settle_contests(pairs, odds, claims))
    bids = _against_rivals(odds, pairs.source, claims)
    probability = _shares(pairs.source, claims)
    if one_to_one:
        probability = np.minimum(probability, _shares(pairs.target, bids))
    return Odds(probability, np.log(claims), np.log(bids))


def _settle_contests(pairs: Pairs, odds: Floats, claims: Floats) -> Floats:
    """Most pairs are hopeless or unopposed after a sweep or two. Only the others need many more."""
    live = np.flatnonzero(_shares(pairs.source, claims) > _NEGLIGIBLE)
    source, target = pairs.source[live], pairs.target[live]
    contested = live[(np.bincount(source)[source] > 1) | (np.bincount(target)[target] > 1)]
    rivals = Pairs(*(np.unique(end[contested], return_inverse=True)[1] for end in (pairs.source, pairs.target)))
    strengths, settled = odds[contested], claims[contested]
    for _ in range(_SWEEPS_A_PASS):
        settled = _sweep(rivals, strengths, settled)
    claims[contested] = settled
    return claims


def _sweep(pairs: Pairs, odds: Floats, claims: Floats) -> Floats:
    return _against_rivals(odds, pairs.target, _against_rivals(odds, pairs.source, claims))


def _against_rivals(odds: Floats, end: Ints, offers: Floats) -> Floats:
    """Each pair's odds, less the other offers that one of its ends has."""
    totals = np.bincount(end, offers)
    others = totals[end] - offers
    # Taking a huge offer from its own total rounds the rest away, so there the rest is added up anew.
    huge = np.flatnonzero(offers > 1e9 * (others + 1))
    if len(huge):
        offers = offers.copy()
        offers[huge] = 0
        others[huge] = np.bincount(end, offers)[end[huge]]
    return odds / (others + 1)


def _shares(end: Ints, offers: Floats) -> Floats:
    return offers / (np.bincount(end, offers) + 1)[end]
