"""Precision, recall and F1 of links, pairwise for clusters; and Hits@k, MR and MRR of ranked candidates."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import combinations
from math import comb

from autoalign.clustering.groups import groups
from autoalign.io.links.listing import IdPair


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


def judged(links: Iterable[IdPair], scope: Collection[str] | None) -> set[IdPair]:
    """Where the reference is complete only for some entities, a link is judged if either end is one of them."""
    return {link for link in links if scope is None or link[0] in scope or link[1] in scope}


def accuracy(links: set[IdPair], reference: set[IdPair]) -> Accuracy:
    if not reference:  # nothing can be missed, and every link is wrong
        return Accuracy(precision=float(not links), recall=1.0, f1=float(not links))
    right = len(links & reference)
    return Accuracy(right / max(len(links), 1), right / len(reference), 2 * right / (len(links) + len(reference)))


def ranking(candidates: Iterable[IdPair], scores: Iterable[float], reference: set[IdPair]) -> Ranking:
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


def all_pairs(links: Iterable[IdPair]) -> set[IdPair]:
    """Every pair of entities that the links join, directly or not."""
    return {pair for group in groups(links) for pair in combinations(group, 2)}


def lists_clusters(reference: set[IdPair]) -> bool:
    """Whether it lists every pair in each of its groups, once, and some entity has several partners.

    Links from one input to another never do: two partners of an entity are in the same input, and not linked.
    """
    has_several = len({start for start, _ in reference}) < len(reference)
    unordered = {frozenset(link) for link in reference if link[0] != link[1]}
    return has_several and len(reference) == len(unordered) == sum(comb(len(group), 2) for group in groups(reference))
