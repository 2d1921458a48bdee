"""What every kind of evidence provides."""

from dataclasses import dataclass, field
from typing import Protocol, Self

import numpy as np

from autoalign.arrays import Floats, Ints, Mask, distinct, find


@dataclass(frozen=True, eq=False)
class Pairs:
    """Source nodes and target nodes, side by side."""

    source: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    target: Ints = field(default_factory=lambda: np.zeros(0, np.int32))

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, which: Ints | Mask | slice) -> "Pairs":
        return Pairs(self.source[which], self.target[which])

    def __add__(self, other: "Pairs") -> "Pairs":
        return Pairs(np.append(self.source, other.source), np.append(self.target, other.target))

    @property
    def keys(self) -> Ints:
        """One number for each pair, in order of source, then target."""
        return self.source.astype(np.int64) << 32 | self.target

    def among(self, others: "Pairs") -> Mask:
        return find(np.sort(others.keys), self.keys) >= 0

    @classmethod
    def union(cls, *groups: "Pairs") -> Self:
        keys = distinct(np.concatenate([Pairs().keys, *(group.keys for group in groups)]))
        return cls((keys >> 32).astype(np.int32), keys.astype(np.int32))


@dataclass(frozen=True, eq=False)
class Beliefs:
    """The likeliest partners so far."""

    pairs: Pairs = field(default_factory=Pairs)
    probability: Floats = field(default_factory=lambda: np.zeros(0))

    @property
    def confident(self) -> Pairs:
        return self.pairs[self.probability > 0.9]


class Evidence(Protocol):
    """Subclass it to inherit the methods that a simple kind of evidence does not need."""

    name: str
    weight: float = 4.0  # the log-odds between scores of 0 and 1; a negative weight counts against a link
    neutral: float = 0.0  # the score that counts neither for nor against a link
    structural: bool = False  # whether it rests on edges, and so says little about an entity with few
    spelled: bool = False  # whether it rests on spelling, and so cannot count against names in different scripts

    def score(self, pairs: Pairs) -> Floats:
        """How alike each pair is, from 0 to 1; NaN where there is nothing to compare. Threads call it at once."""

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        """Pairs among these nodes that are worth a look."""
        return Pairs()

    def update(self, beliefs: Beliefs) -> bool:
        """Learn from a round of matching, and say whether any score may have changed."""
        return False
