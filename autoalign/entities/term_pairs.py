"""Pairs of types and of predicates."""

from collections.abc import Sequence
from dataclasses import dataclass

from autoalign.core.arrays import Floats, Ints
from autoalign.core.link import Link
from autoalign.core.vocabulary import INVERSE_OF


@dataclass(frozen=True)
class TermPair:
    source: str
    target: str
    confidence: float
    inverse: bool = False  # the target predicate points the other way

    def as_link(self, equivalence: str) -> Link:
        return Link(self.source, self.target, self.confidence, INVERSE_OF if self.inverse else equivalence)


def term_pairs(
    source: Sequence[str], target: Sequence[str], rows: Ints, columns: Ints, scores: Floats
) -> list[TermPair]:
    found = zip(rows.tolist(), columns.tolist(), scores.tolist(), strict=True)
    return best_first([TermPair(source[row], target[column], round(min(score, 1), 4)) for row, column, score in found])


def best_first(pairs: Sequence[TermPair]) -> list[TermPair]:
    return sorted(pairs, key=lambda pair: (-pair.confidence, pair.source, pair.target))
