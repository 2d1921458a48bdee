"""The share of two entities' matched neighbours that they have in common, whatever the predicates."""

import numpy as np
from scipy.sparse import csr_array

from autoalign.arrays import Floats, Ints
from autoalign.evidence.features import alike_both_ways
from autoalign.evidence.overlap import Comparable, FactEvidence
from autoalign.evidence.protocol import Pairs
from autoalign.vectors.sparse import unit_rows


class NeighbourEvidence(FactEvidence):
    name, weight, neutral = "neighbours", 3.0, 0.1
    structural = True

    def score(self, pairs: Pairs) -> Floats:
        shared = self._overlap.shared(pairs)
        common = np.bincount(shared.pair, self._weights[0][shared.source_tie], len(pairs))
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
        degree = sum(np.bincount(side.ties.column, minlength=self._width) for side in self._sides)
        rarity = np.log1p(2 * overlap.population / np.maximum(degree, 1))
        self._weights = [
            (side.certainty * ~side.is_value * side.identifies)[side.ties.first] * rarity[side.ties.column]
            for side in self._sides
        ]
        self._totals = [
            np.bincount(side.ties.node, w, side.nodes) for side, w in zip(self._sides, self._weights, strict=True)
        ]

    def _vectors(self, side: Comparable, weights: Floats) -> csr_array:
        places = side.ties.node, side.ties.column.astype(np.int32)
        return unit_rows(csr_array((weights.astype(np.float32), places), shape=(side.nodes, self._width)))
