"""Evidence against: facts that a true partner would nearly always have too, and this one lacks."""

import numpy as np

from autoalign.arrays import Floats, group_max
from autoalign.evidence.overlap import Overlap
from autoalign.evidence.protocol import Beliefs, Evidence, Pairs


class MissingEvidence(Evidence):
    name, weight = "missing", -4.0

    def __init__(self, overlap: Overlap) -> None:
        self._overlap = overlap
        self.update(Beliefs())

    def update(self, beliefs: Beliefs) -> bool:
        o = self._overlap
        o.update(beliefs)
        self._costs, self._totals = [], []
        for side, tie, chances in zip((o.source, o.target), (o.linked.source_tie, o.linked.target_tie), o.chances):
            ties = side.ties
            group = np.repeat(np.arange(len(ties.starts)), ties.sizes)
            role, certainty = side.role[ties.order], side.certainty[ties.order]
            kept = np.bincount(role, certainty * np.bincount(tie, minlength=len(ties.starts))[group], side.roles)
            rate = (kept / (chances + 3)).clip(max=.99)
            cost = group_max(group, -np.log1p(-rate[role] * certainty), len(ties.starts))
            self._costs.append(cost)
            self._totals.append(np.bincount(ties.node, cost, side.nodes))
        return True

    def score(self, pairs: Pairs) -> Floats:
        shared = self._overlap.shared(pairs)
        present = np.bincount(shared.pair, self._costs[0][shared.source_tie] + self._costs[1][shared.target_tie], len(pairs))
        total = (self._totals[0][pairs.source] + self._totals[1][pairs.target] - present).clip(0)
        return total / (total + 8)
