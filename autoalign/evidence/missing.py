"""Evidence against: facts that a true partner would nearly always have too, and this one lacks."""

import numpy as np

from autoalign.arrays import Floats, Ints, group_max
from autoalign.evidence.overlap import Comparable, FactEvidence
from autoalign.evidence.protocol import Pairs


class MissingEvidence(FactEvidence):
    name, weight = "missing", -5.0

    def score(self, pairs: Pairs) -> Floats:
        shared, (left, right) = self._overlap.shared(pairs), self._costs
        present = np.bincount(shared.pair, left[shared.source_tie] + right[shared.target_tie], len(pairs))
        total = (self._totals[0][pairs.source] + self._totals[1][pairs.target] - present).clip(0)
        return total / (total + 8)

    def _learn(self) -> None:
        overlap = self._overlap
        sides = overlap.source, overlap.target
        self._costs = list(map(_costs, sides, (overlap.linked.source_tie, overlap.linked.target_tie), overlap.chances))
        self._totals = [np.bincount(s.ties.node, cost, s.nodes) for s, cost in zip(sides, self._costs, strict=True)]


def _costs(side: Comparable, kept_ties: Ints, chances: Floats) -> Floats:
    """For each tie, the surprise if a partner lacked it, going by how often links keep ties of that role."""
    ties = len(side.ties.starts)
    tie = np.repeat(np.arange(ties), side.ties.sizes)
    role, certainty = side.role[side.ties.order], side.certainty[side.ties.order]
    kept = np.bincount(role, certainty * np.bincount(kept_ties, minlength=ties)[tie], side.roles)
    rate = (kept / (chances + 3)).clip(max=0.99)
    return group_max(tie, -np.log1p(-rate[role] * certainty), ties)
