"""Evidence against: both entities have a fact of one kind, such as a birth date, and the two differ."""

import numpy as np

from autoalign.arrays import Floats, Ints, distinct, find, rank_within
from autoalign.evidence.overlap import Comparable, Index, Overlap, Shared
from autoalign.evidence.protocol import Beliefs, Evidence, Pairs


class ConflictEvidence(Evidence):
    name, weight = "conflicts", -6.0

    def __init__(self, overlap: Overlap) -> None:
        self._overlap = overlap
        self.update(Beliefs())

    def update(self, beliefs: Beliefs) -> bool:
        overlap = self._overlap
        overlap.update(beliefs)
        together = overlap.together.tocoo()
        row, column, count = together.row, together.col, together.data
        best = (count >= 2) & ((rank_within(row, count) == 0) | (rank_within(column, count) == 0))
        self.roles = row[best], column[best]
        self._indexes = [self._index(side, roles) for side, roles in zip((overlap.source, overlap.target), self.roles)]
        _, kind, differs, certainty = self.compare(overlap.links, overlap.linked)
        compared = np.bincount(kind, certainty, best.sum())
        self.surprise = -np.log((np.bincount(kind, certainty * differs, best.sum()) + 1) / (compared + 1))
        return True

    def score(self, pairs: Pairs) -> Floats:
        pair, kind, differs, certainty = self.compare(pairs, self._overlap.shared(pairs))
        total = np.bincount(pair, self.surprise[kind] * differs * certainty, len(pairs))
        return total / (total + 5)

    def compare(self, pairs: Pairs, shared: Shared):
        (left, left_certainty, left_facts), (right, right_certainty, right_facts) = self._indexes
        pair, here, there = left.join(right, pairs)
        kind = left.column[here]
        overlap = self._overlap
        agreeing = distinct(shared.pair[shared.tie] << 32 | overlap.source.role[shared.source_fact])
        agreeing2 = distinct(shared.pair[shared.tie] << 32 | overlap.target.role[shared.target_fact])
        differs = (find(agreeing, pair << 32 | self.roles[0][kind]) < 0) & (find(agreeing2, pair << 32 | self.roles[1][kind]) < 0)
        return pair, kind, differs, left_certainty[here] * right_certainty[there]

    def _index(self, side: Comparable, roles: Ints):
        from autoalign.arrays import spans
        order = np.argsort(roles, kind="stable")
        counts = np.bincount(roles, minlength=side.roles)
        held = Index(side.node, side.role, side.nodes)
        group, at = spans((np.cumsum(counts) - counts)[held.column], counts[held.column])
        index = Index(held.node[group], order[at], side.nodes)
        facts = held.first[group[index.first]]
        return index, side.certainty[facts], facts
