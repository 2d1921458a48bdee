"""What inference needs of an embedding."""

from typing import Protocol

from torch import Tensor

from autoalign.core.arrays import Ints
from autoalign.settings import Similarity


class Space(Protocol):
    threshold: float  # the default cosine for a link
    similarity: Similarity  # the default ranking

    def train(self, epochs: int, known: tuple[Ints, Ints]) -> None:
        """Train further, holding the two ends of each `known` link together."""

    def vectors(self) -> tuple[Tensor, Tensor]:
        """One vector for each node of the source, and of the target."""

    def pair_vectors(self, sources: Ints, targets: Ints) -> tuple[Tensor, Tensor]:
        """The vectors by which these pairs are finally compared."""
        source, target = self.vectors()
        return source[sources], target[targets]
