"""Pairs of nodes, one of each graph."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from autoalign.core.arrays import Floats, Ints, Mask, distinct, find, joint_keys, unique_inverse

MORE_LIKELY_THAN_NOT = 0.5
_CONFIDENT = 0.9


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
    def ends(self) -> tuple[Ints, Ints]:
        return self.source, self.target

    @property
    def keys(self) -> Ints:
        """One number for each pair, in order of source, then target."""
        return joint_keys(self.source, self.target)

    def turned(self) -> "Pairs":
        return Pairs(self.target, self.source)

    def undirected(self) -> "Pairs":
        """Within one input: each pair from its lower node to its higher."""
        return Pairs(np.minimum(*self.ends), np.maximum(*self.ends))

    def among(self, others: "Pairs") -> Mask:
        return find(np.sort(others.keys), self.keys) >= 0

    def unique(self) -> tuple["Pairs", Ints]:
        """The distinct pairs in order, and the position of each pair among them."""
        keys, positions = unique_inverse(self.keys)
        return Pairs.of_keys(keys), positions

    @classmethod
    def of_keys(cls, keys: Ints) -> Self:
        return cls((keys >> 32).astype(np.int32), keys.astype(np.int32))

    @classmethod
    def union(cls, *groups: "Pairs") -> Self:
        return cls.of_keys(distinct(np.concatenate([Pairs().keys, *(group.keys for group in groups)])))


@dataclass(frozen=True, eq=False)
class Posteriors:
    """The likely pairs of a round of matching, each with its probability of being a link."""

    pairs: Pairs = field(default_factory=Pairs)
    probability: Floats = field(default_factory=lambda: np.zeros(0))

    @property
    def links(self) -> Pairs:
        return self.pairs[self.probability > MORE_LIKELY_THAN_NOT]

    @property
    def confident(self) -> Pairs:
        return self.pairs[self.probability > _CONFIDENT]

    def likeliest(self, count: int) -> Pairs:
        """All the links, or the `count` likeliest pairs where those are more."""
        count = max(count, len(self.links))
        return self.pairs[np.sort(np.argsort(-self.probability, kind="stable")[:count])]

    def sample(self, most: int) -> "Posteriors":
        """Evenly spaced ones."""
        step = len(self.pairs) // most + 1
        return Posteriors(self.pairs[::step], self.probability[::step])
