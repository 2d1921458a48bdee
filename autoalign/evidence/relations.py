"""Facts that two entities share, through predicates that the linked entities show to be equivalent."""

import numpy as np

from autoalign.arrays import Floats, group_max
from autoalign.evidence.overlap import Overlap, Shared
from autoalign.evidence.protocol import Beliefs, Evidence, Pairs


class FactEvidence(Evidence):
    def __init__(self, overlap: Overlap) -> None:
        self._overlap = overlap

    def update(self, beliefs: Beliefs) -> bool:
        self._overlap.update(beliefs)
        return True

    def _strengths(self, shared: Shared) -> tuple[Floats, Floats, Floats]:
        source, target = self._overlap.source, self._overlap.target
        left, right = shared.source_fact, shared.target_fact
        agreement = self._overlap.agreement(source.role[left], target.role[right])
        return source.certainty[left], agreement, np.sqrt(source.sharers[left] * target.sharers[right])

    def _total(self, shared: Shared, amounts: Floats, size: int) -> Floats:
        return np.bincount(shared.pair, group_max(shared.tie, amounts, len(shared.pair)), size)


class RelationEvidence(FactEvidence):
    name, weight = "relations", 8.0
    values = False

    def score(self, pairs: Pairs) -> Floats:
        shared = self._overlap.shared(pairs)
        certainty, agreement, sharers = self._strengths(shared)
        certainty = certainty * (self._overlap.source.is_value[shared.source_fact] == self.values)
        total = self._total(shared, certainty * np.log1p(agreement * self._overlap.population / sharers), len(pairs))
        return total / (total + 2 * np.log(self._overlap.population + 1))


class ValueEvidence(RelationEvidence):
    name, weight = "values", 6.0
    values = True


class KeyEvidence(FactEvidence):
    name, weight = "keys", 5.0

    def score(self, pairs: Pairs) -> Floats:
        shared = self._overlap.shared(pairs)
        certainty, agreement, sharers = self._strengths(shared)
        return np.sqrt(1 - np.exp(-self._total(shared, certainty * agreement / sharers, len(pairs))))
