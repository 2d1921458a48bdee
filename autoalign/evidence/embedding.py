"""Evidence from the published method's embeddings."""

from autoalign.core.arrays import Ints
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.evidence.materials import Materials
from autoalign.evidence.similarity import EXACT_COMPARISONS, VectorEvidence


class Embedding(VectorEvidence):
    name, weight, neutral = "embedding", 1.4, 0.15
    description = "The cosine of the published method's entity vectors."
    spelled = True

    def __init__(self, materials: Materials) -> None:
        self._trained = materials.embedding

    def update(self, posteriors: Posteriors) -> bool:
        """Large graphs have their first round without it, while it is still being trained."""
        is_new, self._vectors = not self._vectors, self._trained()
        return is_new

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        # Sparse searches find nearly the same pairs far sooner, so this one waits until few nodes are left.
        if len(sources) * len(targets) >= EXACT_COMPARISONS:
            return Pairs()
        self._vectors = self._trained()
        return super().propose(sources, targets)
