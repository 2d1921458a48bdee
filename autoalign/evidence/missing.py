"""Evidence against: facts that a true partner would nearly always have too, and this one lacks."""

import numpy as np

from autoalign.comparing.materials import Materials
from autoalign.comparing.overlap import FactEvidence, MatchedFacts
from autoalign.constants.amounts import A_FEW, RARE
from autoalign.constants.worth import DECISIVE, SUPPORT
from autoalign.core.arrays import Floats, Ints, Mask, group_max
from autoalign.core.pairs import Pairs


def make(materials: Materials) -> "MissingEvidence":
    return MissingEvidence(materials.overlap)


class MissingEvidence(FactEvidence):
    name, weight = "missing", -SUPPORT

    def score(self, pairs: Pairs) -> Floats:
        shared, (left, right) = self._overlap.shared(pairs), self._costs
        present = np.bincount(shared.pair, left[shared.source_connection] + right[shared.target_connection], len(pairs))
        total = (self._totals[0][pairs.source] + self._totals[1][pairs.target] - present).clip(0)
        return total / (total + DECISIVE)

    def _learn(self) -> None:
        overlap = self._overlap
        sides = overlap.source, overlap.target
        self._costs = list(
            map(
                _costs,
                sides,
                (overlap.linked.source_connection, overlap.linked.target_connection),
                overlap.chances,
                overlap.in_fields,
            )
        )
        self._totals = [
            np.bincount(s.connections.node, cost, s.nodes) for s, cost in zip(sides, self._costs, strict=True)
        ]


def _costs(side: MatchedFacts, kept_connections: Ints, chances: Floats, in_fields: Mask) -> Floats:
    """For each connection, the surprise if a partner lacked it, going by how often links keep those of its role."""
    connections = len(side.connections.starts)
    connection = np.repeat(np.arange(connections), side.connections.sizes)
    role, certainty = side.role[side.connections.order], side.certainty[side.connections.order]
    times_kept = np.bincount(kept_connections, minlength=connections)
    kept = np.bincount(role, certainty * times_kept[connection], side.roles)
    rate = (kept / (chances + A_FEW)).clip(max=1 - RARE) * ~in_fields
    return group_max(connection, -np.log1p(-rate[role] * certainty), connections)
