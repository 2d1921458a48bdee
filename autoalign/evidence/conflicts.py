"""Evidence against: both entities have a fact of one kind, such as a birth date, and the two differ."""

import numpy as np
from scipy.sparse import csr_array

from autoalign.comparing.materials import Materials
from autoalign.comparing.overlap import FactEvidence, Overlap, Shared
from autoalign.core.arrays import Floats, incidence, rank_within
from autoalign.core.pairs import Pairs
from autoalign.describing.entities import Entities

_FAITH_IN_TYPES = 20  # agreeing links taken for granted, so that types count in a small graph too


def make(materials: Materials) -> "ConflictEvidence":
    return ConflictEvidence(materials.source, materials.target, materials.overlap)


class ConflictEvidence(FactEvidence):
    """A kind of fact is a pair of equivalent roles. The less often links differ in it, the more it counts."""

    name, weight = "conflicts", -30.0

    def __init__(self, source: Entities, target: Entities, overlap: Overlap) -> None:
        self._named = source.names.counts > 0, target.names.counts > 0
        self._most_differing: dict[tuple[int, int], float] = {}
        super().__init__(overlap)

    def score(self, pairs: Pairs) -> Floats:
        _, differing = self._compare(pairs, self._overlap.shared(pairs))
        are_named = self._named[0][pairs.source] & self._named[1][pairs.target]
        total = np.where(are_named, differing @ self._cost_for_namesakes, differing @ self._cost)
        return total / (total + 75)

    def _learn(self) -> None:
        overlap, together = self._overlap, self._overlap.together.tocoo()
        left, right, count = together.row, together.col, together.data
        best = (count >= 2) & ((rank_within(left, count) == 0) | (rank_within(right, count) == 0))
        left, right, kinds = left[best], right[best], np.arange(best.sum())
        self._kinds_of_role, self._held = [], []
        for side, roles in ((overlap.source, left), (overlap.target, right)):
            self._kinds_of_role.append(incidence(roles, kinds, (side.roles, len(kinds))))
            held = csr_array((side.certainty, (side.node, side.role)), (side.nodes, side.roles)).minimum(1)
            self._held.append((held @ self._kinds_of_role[-1]).sorted_indices())

        compared, differing = (amounts.sum(axis=0) + 1 for amounts in self._compare(overlap.links, overlap.linked))
        # A link dropped for a difference still counts, or differences would look rarer with every round.
        for at, kind in enumerate(zip(left.tolist(), right.tolist(), strict=True)):
            differing[at] = self._most_differing[kind] = max(differing[at], self._most_differing.get(kind, 0))
        source, target = overlap.facts
        of_types = source.states_type[left] & target.states_type[right]
        of_figures = source.holds_figures[left] & target.holds_figures[right]
        self._cost = np.log((compared + _FAITH_IN_TYPES * of_types) / differing).clip(0, 4)
        # Texts and neighbours differ in many harmless ways, but types, dates and numbers tell namesakes apart.
        self._cost_for_namesakes = np.maximum(self._cost, (2 * of_types + of_figures) * self._cost**3)

    def _compare(self, pairs: Pairs, shared: Shared) -> tuple[csr_array, csr_array]:
        """Pairs by kinds of fact: how certain it is that both have one, and the same where the two differ."""
        both = self._held[0][pairs.source].multiply(self._held[1][pairs.target])
        left, right = (
            incidence(shared.pair[shared.connection], roles, (len(pairs), kinds.shape[0])) @ kinds
            for roles, kinds in zip((shared.source_role, shared.target_role), self._kinds_of_role, strict=True)
        )
        return both, both - both.multiply((left + right).sign())
