"""The cosine of the published method's entity vectors."""

from collections.abc import Callable

from autoalign.comparing.materials import Materials
from autoalign.comparing.vectors import VectorEvidence
from autoalign.constants.limits import MOST_COMPARISONS
from autoalign.constants.worth import HINT, SPELLED_ALIKE_BY_CHANCE
from autoalign.core.arrays import Ints
from autoalign.core.dense import Vectors
from autoalign.core.pairs import Beliefs, Pairs


def make(materials: Materials) -> "EmbeddingEvidence":
    return EmbeddingEvidence(materials.embedding)


class EmbeddingEvidence(VectorEvidence):
    name, weight, neutral = "embedding", HINT, SPELLED_ALIKE_BY_CHANCE
    spelled = True

    def __init__(self, trained: Callable[[], tuple[Vectors, Vectors]]) -> None:
        self._trained = trained

    def update(self, beliefs: Beliefs) -> bool:
        """Large graphs have their first round without it, while it is still being trained."""
        is_new, self._vectors = not self._vectors, self._trained()
        return is_new

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        # Sparse searches find nearly the same pairs far sooner, so this one waits until few nodes are left.
        if len(sources) * len(targets) >= MOST_COMPARISONS:
            return Pairs()
        self._vectors = self._trained()
        return super().propose(sources, targets)
