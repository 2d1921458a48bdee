"""Evidence against: both entities have a fact of one kind, such as a birth date, and the two differ."""

import numpy as np

from autoalign.arrays import Floats, Ints, distinct, find, rank_within, spans, sums
from autoalign.evidence.index import Index
from autoalign.evidence.overlap import Comparable, FactEvidence, Overlap, Shared
from autoalign.evidence.protocol import Pairs
from autoalign.graph.entities import Entities


class ConflictEvidence(FactEvidence):
    """A kind of fact is a pair of equivalent roles. The less often links differ in it, the more it counts."""

    name, weight = "conflicts", -30.0

    def __init__(self, source: Entities, target: Entities, overlap: Overlap) -> None:
        self._named = source.names.counts > 0, target.names.counts > 0
        self._most_differing: dict[tuple[int, int], float] = {}
        super().__init__(overlap)

    def score(self, pairs: Pairs) -> Floats:
        pair, kind, _, difference = self._compare(pairs, self._overlap.shared(pairs))
        # Texts and neighbours differ in many harmless ways, but types, dates and numbers tell namesakes apart.
        decisive = self._decisive[kind] & self._named[0][pairs.source[pair]] & self._named[1][pairs.target[pair]]
        surprise = self._surprise[kind]
        total = np.bincount(pair, np.where(decisive, 3 * surprise**2, surprise) * difference, len(pairs))
        return total / (total + 75)

    def _learn(self) -> None:
        overlap, together = self._overlap, self._overlap.together.tocoo()
        left, right, count = together.row, together.col, together.data
        best = (count >= 2) & ((rank_within(left, count) == 0) | (rank_within(right, count) == 0))
        self._roles = left[best], right[best]
        self._kinds = _kinds_held(overlap.source, left[best]), _kinds_held(overlap.target, right[best])
        _, kind, certainty, difference = self._compare(overlap.links, overlap.linked)
        compared, differing = (sums(kind, amount, best.sum()) + 1 for amount in (certainty, difference))
        # A link dropped for a difference still counts, or differences would look rarer with every round.
        for at, roles in enumerate(zip(left[best].tolist(), right[best].tolist(), strict=True)):
            differing[at] = self._most_differing[roles] = max(differing[at], self._most_differing.get(roles, 0))
        self._surprise = np.log(compared / differing).clip(0, 4)
        self._decisive = overlap.facts[0].decisive[left[best]] & overlap.facts[1].decisive[right[best]]

    def _compare(self, pairs: Pairs, shared: Shared) -> tuple[Ints, Ints, Floats, Floats]:
        """For each kind of fact that both of a pair have: the pair, the kind, its certainty, that if they differ."""
        (left, left_certainty), (right, right_certainty) = self._kinds
        pair, here, there = left.join(right, pairs)
        kind, certainty = left.column[here], left_certainty[here] * right_certainty[there]
        differs = np.ones(len(pair), bool)
        for agreeing, roles in zip((shared.source_role, shared.target_role), self._roles, strict=True):
            differs &= find(distinct(shared.pair[shared.tie] << 32 | agreeing), pair << 32 | roles[kind]) < 0
        return pair, kind, certainty, certainty * differs


def _kinds_held(side: Comparable, roles: Ints) -> tuple[Index, Floats]:
    """Which kinds of fact each node has, and how certain each is."""
    held = Index(side.node, side.role, side.nodes)
    counts = np.bincount(roles, minlength=side.roles)
    group, at = spans((np.cumsum(counts) - counts)[held.column], counts[held.column])
    kinds = Index(held.node[group], np.argsort(roles, kind="stable")[at], side.nodes)
    return kinds, side.certainty[held.first[group[kinds.first]]]
