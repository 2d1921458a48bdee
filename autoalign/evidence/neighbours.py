"""The share of two entities' matched neighbours that they have in common, whatever the predicates."""

import numpy as np
from scipy.sparse import csr_array

from autoalign.comparing.features import alike_both_ways
from autoalign.comparing.materials import Materials
from autoalign.comparing.overlap import FactEvidence, MatchedFacts
from autoalign.constants.worth import ALIKE_BY_CHANCE, LIKENESS
from autoalign.core.arrays import Floats, Ints
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import unit_rows


def make(materials: Materials) -> "NeighbourEvidence":
    return NeighbourEvidence(materials.overlap)


class NeighbourEvidence(FactEvidence):
    name, weight, neutral = "neighbours", LIKENESS, ALIKE_BY_CHANCE
    structural = True

    def score(self, pairs: Pairs) -> Floats:
        shared = self._overlap.shared(pairs)
        common = np.bincount(shared.pair, self._weights[0][shared.source_connection], len(pairs))
        possible = np.sqrt(self._totals[0][pairs.source] * self._totals[1][pairs.target])
        # One neighbour in common out of one is no proof.
        return common / np.where(possible > 0, possible + np.log(self._overlap.population + 1) / 2, np.nan)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        source, target = map(self._vectors, self._sides, self._weights)
        return alike_both_ways(source, target, sources, targets)

    def _learn(self) -> None:
        overlap = self._overlap
        self._sides = overlap.source, overlap.target
        self._width = overlap.target.nodes + overlap.values
        degree = sum(np.bincount(side.connections.column, minlength=self._width) for side in self._sides)
        rarity = np.log1p(2 * overlap.population / np.maximum(degree, 1))
        self._weights = [
            (side.certainty * ~side.is_value * side.identifies)[side.connections.first]
            * rarity[side.connections.column]
            for side in self._sides
        ]
        self._totals = [
            np.bincount(side.connections.node, w, side.nodes)
            for side, w in zip(self._sides, self._weights, strict=True)
        ]

    def _vectors(self, side: MatchedFacts, weights: Floats) -> csr_array:
        places = side.connections.node, side.connections.column.astype(np.int32)
        return unit_rows(csr_array((weights.astype(np.float32), places), shape=(side.nodes, self._width)))
