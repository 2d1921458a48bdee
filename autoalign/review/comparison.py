"""Which facts of two entities agree, and which differ. scripts/comparison.js does the same in the page."""

from collections import defaultdict
from typing import Literal

import numpy as np
from scipy.sparse.csgraph import connected_components

from autoalign.core.arrays import Ints, incidence
from autoalign.entities.figures import Figure
from autoalign.result.alignment import Alignment
from autoalign.review.facts import Describer, Fact, role_of

Verdict = Literal["agrees", "differs", ""]
Judged = list[tuple[Fact, Verdict]]


class Comparer:
    def __init__(self, result: Alignment) -> None:
        groups = _groups(result)
        self.describers = (
            Describer(result.source, result.target, groups[0]),
            Describer(result.target, result.source, groups[1]),
        )
        # For each side's roles, those that say the same on the other side
        self.counterparts: tuple[dict[str, list[str]], ...] = defaultdict(list), defaultdict(list)
        for pair in result.predicate_pairs:
            for incoming in (False, True):
                left, right = role_of(pair.source, incoming), role_of(pair.target, incoming != pair.inverse)
                self.counterparts[0][left].append(right)
                self.counterparts[1][right].append(left)

    def compare(self, source: int, target: int) -> tuple[Judged, Judged]:
        left, right = self.describers[0].facts(source), self.describers[1].facts(target)
        return _judge(left, right, self.counterparts[0]), _judge(right, left, self.counterparts[1])


def _groups(result: Alignment) -> tuple[Ints, Ints]:
    """For each side's nodes, a number that matched nodes share; 0 for those with no match."""
    matches = result.candidates.pairs[result.linked_rows] + result.unreported
    first_target = 0 if result.source is result.target else result.source.size
    size = first_target + result.target.size
    _, component = connected_components(incidence(matches.source, matches.target + first_target, (size, size)))
    is_known_to_both = (np.bincount(component)[component] > 1) | (result.source is result.target)
    groups = np.where(is_known_to_both, component + 1, 0)
    return groups[: result.source.size], groups[first_target:]


def _judge(mine: list[Fact], theirs: list[Fact], counterparts: dict[str, list[str]]) -> Judged:
    """A fact differs if both entities fill its role, and neither has a value there that the other has."""
    my_open_roles, their_open_roles = _unsettled_roles(mine, theirs), _unsettled_roles(theirs, mine)

    def verdict(fact: Fact) -> Verdict:
        if any(_agree(fact, other) for other in theirs):
            return "agrees"
        if not fact.can_differ or any(_spelled_alike(fact, other) for other in theirs):
            return ""
        rivals = [fact.role, *counterparts.get(fact.role, [])]
        return "differs" if fact.role in my_open_roles and their_open_roles.intersection(rivals) else ""

    return [(fact, verdict(fact)) for fact in mine]


def _unsettled_roles(mine: list[Fact], theirs: list[Fact]) -> set[str]:
    settled = {fact.role for fact in mine if any(_agree(fact, other) for other in theirs)}
    return {fact.role for fact in mine if fact.can_differ} - settled


def _agree(one: Fact, other: Fact) -> bool:
    if one.identity and other.identity:
        return one.identity == other.identity
    return _spelled_alike(one, other) or _is_rounded(one.figure, other.figure) or _is_rounded(other.figure, one.figure)


def _is_rounded(rough: Figure | None, fine: Figure | None) -> bool:
    return bool(rough and fine and fine.margin < rough.margin and abs(fine.centre - rough.centre) <= rough.margin)


def _spelled_alike(one: Fact, other: Fact) -> bool:
    """A date is like its year, but not like another date of that year."""
    if not one.spellings or not other.spellings:
        return False
    return one.spellings[0] in other.spellings or other.spellings[0] in one.spellings
