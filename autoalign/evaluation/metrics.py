"""Scores links and ranked candidates against reference links."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

IriPair = tuple[str, str]


@dataclass(frozen=True)
class Accuracy:
    precision: float
    recall: float
    f1: float

    def __str__(self) -> str:
        return f"precision {self.precision:.3f} recall {self.recall:.3f} f1 {self.f1:.3f}"


@dataclass(frozen=True)
class Ranking:
    hits_at_1: float
    hits_at_10: float
    mean_rank: float
    mean_reciprocal_rank: float
    unlisted: int

    def __str__(self) -> str:
        text = (
            f"Hits@1 {self.hits_at_1:.3f} Hits@10 {self.hits_at_10:.3f} "
            f"MR {self.mean_rank:.3f} MRR {self.mean_reciprocal_rank:.3f}"
        )
        caveat = f"\n{self.unlisted:,} reference links are not among the candidates, so MR is a lower bound"
        return text + (caveat if self.unlisted else "")


def judged(links: Iterable[IriPair], scope: Collection[str] | None) -> set[IriPair]:
    """Where the reference is complete only for some entities, a link is judged if either end is one of them."""
    return {link for link in links if scope is None or link[0] in scope or link[1] in scope}


def accuracy(links: set[IriPair], reference: set[IriPair]) -> Accuracy:
    if not reference:  # nothing can be missed, and every link is wrong
        return Accuracy(precision=float(not links), recall=1.0, f1=float(not links))
    right = len(links & reference)
    return Accuracy(right / max(len(links), 1), right / len(reference), 2 * right / (len(links) + len(reference)))


def ranking(candidates: Iterable[IriPair], scores: Iterable[float], reference: set[IriPair]) -> Ranking:
    """A right target ranks behind every wrong one that scores as high, so a tie is not a hit."""
    listed: dict[str, dict[str, float]] = defaultdict(dict)
    for (source, target), score in zip(candidates, scores, strict=True):
        listed[source][target] = score
    past_the_end = max(map(len, listed.values()), default=0) + 1
    ranks = [
        1
        + sum(
            score >= listed[source][target] and (source, rival) not in reference
            for rival, score in listed[source].items()
        )
        for source, target in reference
        if target in listed[source]
    ]
    total, unlisted = max(len(reference), 1), len(reference) - len(ranks)
    hits = (sum(rank <= k for rank in ranks) / total for k in (1, 10))
    return Ranking(
        next(hits),
        next(hits),
        (sum(ranks) + unlisted * past_the_end) / total,
        sum(1 / rank for rank in ranks) / total,
        unlisted,
    )
