"""The probability of each candidate pair, given that an entity has one partner at most."""

import numpy as np

from autoalign.arrays import Floats
from autoalign.evidence.protocol import Pairs

_SWEEPS = 20
_HOPELESS, _CERTAIN = -9.0, 28.0


def marginals(pairs: Pairs, log_odds: Floats, exclusive_targets: bool = True) -> Floats:
    """Belief propagation. `log_odds` weighs each link against leaving both its ends without a partner."""
    live = np.flatnonzero(log_odds > _HOPELESS)
    source, target = pairs.source[live], pairs.target[live]
    odds = np.exp(log_odds[live].astype(np.float64).clip(max=_CERTAIN))
    claim = odds
    for _ in range(_SWEEPS if exclusive_targets else 0):
        bid = odds / (np.bincount(source, claim)[source] - claim + 1)
        claim = odds / (np.bincount(target, bid)[target] - bid + 1)
    probability = np.zeros(len(pairs))
    probability[live] = claim / (np.bincount(source, claim)[source] + 1)
    if exclusive_targets:
        bid = odds / (np.bincount(source, claim)[source] - claim + 1)
        probability[live] = np.minimum(probability[live], bid / (np.bincount(target, bid)[target] + 1))
    return probability
