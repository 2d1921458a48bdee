"""Verdicts as a kind of evidence."""

import numpy as np

from autoalign.comparing.protocol import Evidence
from autoalign.core.arrays import Floats, Ints, find
from autoalign.core.pairs import Pairs


class JudgeEvidence(Evidence):
    name, weight, neutral = "judge", 12.0, 0.5  # so a verdict adds or takes at most six log-odds

    def __init__(self, pairs: Pairs, amounts: Floats) -> None:
        order = np.argsort(pairs.keys)
        self._pairs = pairs[order]
        self._scores = (self.neutral + amounts[order] / self.weight).clip(0, 1)

    def score(self, pairs: Pairs) -> Floats:
        at = find(self._pairs.keys, pairs.keys)
        return np.where(at >= 0, self._scores[at], np.nan)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        return self._pairs[np.isin(self._pairs.source, sources) & np.isin(self._pairs.target, targets)]
