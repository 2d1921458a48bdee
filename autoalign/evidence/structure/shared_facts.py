"""Evidence from the neighbours and values that two entities share, or fail to share."""

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Floats, Ints, Mask, group_max
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.core.sparse import unit_rows
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import BuiltInEvidence
from autoalign.evidence.similarity import search_sparse
from autoalign.evidence.structure.overlap import MatchedFacts

_PRIOR_LOST_FACTS = 3  # pseudo-counts: facts of each role that a partner is taken to have lacked
_MOST_KEPT = 0.98  # any fact may be missing
_HALF_SATURATION = 8.5  # the total cost of missing facts that scores one half


class FactEvidence(BuiltInEvidence):
    """Its scores change in every round, with the links that say which neighbours are the same."""

    @staticmethod
    def applies(materials: Materials) -> bool:
        return materials.has_open_facts

    def __init__(self, materials: Materials) -> None:
        self._overlap = materials.overlap
        self._learn()

    def update(self, posteriors: Posteriors) -> bool:
        self._learn()
        return True

    def _learn(self) -> None:
        """Prepare to score under the latest links."""


class Relations(FactEvidence):
    """The sum of log(1 + m / u) over the shared neighbours, squeezed to lie below one."""

    name, weight = "relations", 5.5
    description = "Matched neighbours in common, through predicates that the links show to be equivalent."
    structural = True

    def score(self, pairs: Pairs) -> Floats:
        shared, population = self._overlap.shared(pairs), self._overlap.population
        counted = shared.certainty * (shared.is_value != self.structural)
        total = shared.total(counted * np.log1p(shared.agreement * population / shared.sharers))
        return total / (total + 2 * np.log(population + 1))


class Values(Relations):
    name, weight = "values", 1.0
    description = "Values in common outside the paired fields, through attributes that the links show to be equivalent."
    structural = False


class Keys(FactEvidence):
    """A noisy-or of the shared facts, each by its inverse functionality, as in PARIS."""

    name, weight = "keys", 1.0
    description = "Shared facts that few others have. Several weak ones add up to a key."
    structural = True

    def score(self, pairs: Pairs) -> Floats:
        shared = self._overlap.shared(pairs)
        return np.sqrt(-np.expm1(-shared.total(shared.certainty * shared.agreement / shared.sharers)))


class Neighbours(FactEvidence):
    """The cosine of the IDF-weighted sets of matched neighbours."""

    name, weight, neutral = "neighbours", 1.0, 0.1
    description = "The share of two entities' matched neighbours that they have in common, whatever the predicates."
    structural = True

    @staticmethod
    def applies(materials: Materials) -> bool:
        return materials.has_edges

    def score(self, pairs: Pairs) -> Floats:
        shared = self._overlap.shared(pairs)
        common = np.bincount(shared.pair, self._weights[0][shared.source_connection], len(pairs))
        possible = np.sqrt(self._totals[0][pairs.source] * self._totals[1][pairs.target])
        # One neighbour in common out of one is no proof.
        return common / np.where(possible > 0, possible + np.log(self._overlap.population + 1) / 2, np.nan)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        source, target = map(self._vectors, self._sides, self._weights)
        return search_sparse(source, target, sources, targets)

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


class Missing(FactEvidence):
    name, weight = "missing", -5.0
    description = "Evidence against: facts that a true partner would nearly always have too, and this one lacks."

    def score(self, pairs: Pairs) -> Floats:
        shared, (left, right) = self._overlap.shared(pairs), self._costs
        present = np.bincount(shared.pair, left[shared.source_connection] + right[shared.target_connection], len(pairs))
        total = (self._totals[0][pairs.source] + self._totals[1][pairs.target] - present).clip(0)
        return total / (total + _HALF_SATURATION)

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
    rate = (kept / (chances + _PRIOR_LOST_FACTS)).clip(max=_MOST_KEPT) * ~in_fields
    return group_max(connection, -np.log1p(-rate[role] * certainty), connections)
