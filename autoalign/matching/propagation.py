"""The odds of each candidate pair, given that an entity has one partner at most."""

from dataclasses import dataclass

import numpy as np

from autoalign.arrays import Floats, Ints
from autoalign.evidence.protocol import Pairs

_SWEEPS = 20
_HOPELESS, _CERTAIN = -6.0, 80.0


@dataclass(frozen=True, eq=False)
class Odds:
    probability: Floats
    # The log-odds against having no partner, for one end, once the other end's other suitors have had their say.
    for_source: Floats
    for_target: Floats


def propagate(pairs: Pairs, log_odds: Floats, one_to_one: bool = True) -> Odds:
    """Belief propagation. `log_odds` weighs each link against leaving both its ends without a partner."""
    odds = np.exp(log_odds.astype(np.float64).clip(-60, _CERTAIN))
    claim = odds.copy()
    if one_to_one:
        live = np.flatnonzero(log_odds > _HOPELESS)
        source, target, strength = pairs.source[live], pairs.target[live], odds[live]
        claims = strength
        for _ in range(_SWEEPS):
            claims = _against_rivals(strength, target, _against_rivals(strength, source, claims))
        claim[:] = 0
        claim[live] = claims
        claim = _against_rivals(odds, pairs.target, _against_rivals(odds, pairs.source, claim))
    bid = _against_rivals(odds, pairs.source, claim)
    probability = claim / (np.bincount(pairs.source, claim)[pairs.source] + 1)
    if one_to_one:
        probability = np.minimum(probability, bid / (np.bincount(pairs.target, bid)[pairs.target] + 1))
    return Odds(probability, np.log(claim), np.log(bid))


def _against_rivals(odds: Floats, end: Ints, offers: Floats) -> Floats:
    """Each pair's odds, less the other offers that one of its ends has."""
    total = np.bincount(end, offers)[end]
    # Taking a huge offer from its own total would round the rest away.
    is_huge = offers > 0.99 * total
    rest = np.bincount(end, offers * ~is_huge)[end]
    return odds / (np.where(is_huge, rest, total - offers) + 1)
