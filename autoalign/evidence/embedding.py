"""The cosine of the published method's entity vectors."""

from torch import Tensor

from autoalign.arrays import Ints
from autoalign.evidence.protocol import Pairs
from autoalign.evidence.vectors import VectorEvidence

_MOST_COMPARISONS = 3e7


class EmbeddingEvidence(VectorEvidence):
    name, weight, neutral = "embedding", 2.5, 0.3
    spelled = True

    def __init__(self, source: Tensor, target: Tensor) -> None:
        self._vectors = source, target

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        # Sparse searches find nearly the same pairs far sooner, so this one waits until few nodes are left.
        return super().propose(sources, targets) if len(sources) * len(targets) < _MOST_COMPARISONS else Pairs()
