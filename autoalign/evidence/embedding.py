"""The cosine of the published method's entity vectors."""

from autoalign.comparing.materials import Materials
from autoalign.comparing.vectors import VectorEvidence
from autoalign.core.arrays import Floats, Ints
from autoalign.core.pairs import Pairs

_MOST_COMPARISONS = 3e7


def make(materials: Materials) -> "EmbeddingEvidence | None":
    return EmbeddingEvidence(*materials.embedding) if materials.embedding else None


class EmbeddingEvidence(VectorEvidence):
    name, weight, neutral = "embedding", 1.2, 0.3
    spelled = True

    def __init__(self, source: Floats, target: Floats) -> None:
        self._vectors = source, target

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        # Sparse searches find nearly the same pairs far sooner, so this one waits until few nodes are left.
        return super().propose(sources, targets) if len(sources) * len(targets) < _MOST_COMPARISONS else Pairs()
