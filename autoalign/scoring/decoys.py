"""What a false link looks like in this data, found without labels.

A decoy is a confidently linked entity whose partner is hidden. Whatever it would then be linked to is false.
"""

from dataclasses import dataclass

import numpy as np

from autoalign.core.arrays import Floats, Ints, group_max
from autoalign.core.pairs import Pairs
from autoalign.describing.rules import Rules
from autoalign.scoring.propagation import Odds

_NOTHING = -40.0
_CUTS = np.arange(-10, 10.1, 0.25)
_INERTIA = 0.3


@dataclass(frozen=True, eq=False)
class Offers:
    """The log-odds of the best offer that each entity of one graph has."""

    real: Floats
    to_decoys: Floats


def offers(pairs: Pairs, odds: Odds, decoys: Pairs, rules: Rules) -> list[Offers]:
    """The offers to the source's entities and, if a target can have only one partner, those to the target's."""
    found = []
    counted, hidden = rules.can_link(pairs), pairs.among(decoys)
    for end, log_odds, orphans, size in (
        (pairs.source, odds.for_source, decoys.source, len(rules.linkable[0])),
        (pairs.target, odds.for_target, decoys.target, len(rules.linkable[1])),
    )[: 1 + rules.one_to_one]:
        real = group_max(end[counted], log_odds[counted], size, _NOTHING)
        false = group_max(end[counted & ~hidden], log_odds[counted & ~hidden], size, _NOTHING)
        found.append(Offers(real[real > _NOTHING], false[orphans]))
    return found


def best_cut(sides: list[Offers]) -> float:
    """The log-odds at which a link is as likely false as true. With little to go on, it stays near zero."""
    gain = -_INERTIA * _CUTS**2
    for side in sides:
        if len(side.to_decoys):
            gain = gain + _above(side.real, _CUTS) - 2 * _false_above(side, _CUTS)
    return float(_CUTS[gain.argmax()])


def _false_above(side: Offers, cuts: Floats) -> Floats:
    """No range of log-odds holds more false offers than offers, which bounds the number of entities with no partner."""
    edges = np.quantile(side.to_decoys, [0.3, 0.5, 0.7, 0.85, 0.95, 1]).clip(min=_NOTHING + 1)
    real, decoys = (_above(values, edges[:-2]) - _above(values, edges[2:]) for values in (side.real, side.to_decoys))
    offers_a_decoy = ((real + np.sqrt(real) + 1) / np.maximum(decoys, 1e-9)).min()
    return min(offers_a_decoy, len(side.real) / len(side.to_decoys)) * _above(side.to_decoys, cuts)


def _above(values: Floats, cuts: Floats) -> Ints:
    return len(values) - np.searchsorted(np.sort(values), cuts, "right")
