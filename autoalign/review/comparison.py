"""Which facts of two entities agree, and which differ."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from autoalign.core.arrays import Ints
from autoalign.core.components import component_labels
from autoalign.entities.figures import Figure
from autoalign.result.alignment import Alignment
from autoalign.review.facts import Describer, Fact, role_of

AGREES, DIFFERS, NEITHER = "=", "≠", " "

_CACHED_LOOKUPS = 1000  # an entity is compared with its candidates one after another


class Comparer:
    """Marks each fact of a pair of entities as agreeing, differing or neither, for `explain` and the page."""

    def __init__(self, result: Alignment) -> None:
        groups = _groups(result)
        source = Describer(result.source, result.target, groups[0])
        target = source if result.source is result.target else Describer(result.target, result.source, groups[1])
        self.describers = source, target
        self._facts = {describer: cache(describer.facts) for describer in self.describers}
        self._lookup = lru_cache(_CACHED_LOOKUPS)(lambda end, node: _Lookup(self.facts(end, node)))
        # For each side's roles, those that say the same on the other side
        of_source: dict[str, list[str]] = defaultdict(list)
        self._counterparts = of_source, of_source if source is target else defaultdict(list)
        for pair in result.predicate_pairs:
            for incoming in (False, True):
                left, right = role_of(pair.source, incoming), role_of(pair.target, incoming != pair.inverse)
                self._counterparts[0][left].append(right)
                self._counterparts[1][right].append(left)

    def facts(self, end: int, node: int) -> list[Fact]:
        return self._facts[self.describers[end]](node)

    def marks(self, source: int, target: int) -> tuple[str, str]:
        """For each of the two entities, a mark for each of its facts.

        A fact differs if both entities fill its role, and neither has a value there that the other has.
        """
        sides = self._lookup(0, source), self._lookup(1, target)
        agreeing = [list(map(sides[1 - end].agrees_with, sides[end].facts)) for end in (0, 1)]
        unmatched = [_unmatched_roles(side.facts, agrees) for side, agrees in zip(sides, agreeing, strict=True)]

        def marks_of(end: int) -> str:
            theirs, counterparts = unmatched[1 - end], self._counterparts[end]
            contested = {role for role in unmatched[end] if role in theirs or not theirs.isdisjoint(counterparts[role])}

            def differs(fact: Fact) -> bool:
                return fact.role in contested and fact.can_differ and not sides[1 - end].spellings.has_like(fact)

            facts = zip(sides[end].facts, agreeing[end], strict=True)
            return "".join([AGREES if agrees else DIFFERS if differs(fact) else NEITHER for fact, agrees in facts])

        return marks_of(0), marks_of(1)


class _Spellings:
    """The exact and the rougher spellings of some facts' values."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self._exact = {fact.spellings[0] for fact in facts if fact.spellings}
        self._all = {spelling for fact in facts for spelling in fact.spellings}

    def has_like(self, fact: Fact) -> bool:
        """Whether an exact spelling of either is any spelling of the other. So a date matches its year."""
        return bool(fact.spellings) and (fact.spellings[0] in self._all or not self._exact.isdisjoint(fact.spellings))


class _Lookup:
    """One entity's facts, indexed so that a comparison takes linear time."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self.facts, self.spellings = facts, _Spellings(facts)
        self._identities = {fact.identity for fact in facts if fact.identity}
        self._unidentified = _Spellings([fact for fact in facts if not fact.identity])
        self._figures = [fact.figure for fact in facts if fact.figure]

    def agrees_with(self, fact: Fact) -> bool:
        """Whether the entity has this value. Neighbours that are linked agree by their links, not by name."""
        if fact.identity:
            return fact.identity in self._identities or self._unidentified.has_like(fact)
        if self.spellings.has_like(fact):
            return True
        return fact.figure is not None and any(_is_rounded(fact.figure, figure) for figure in self._figures)


def _unmatched_roles(facts: Sequence[Fact], agreeing: Sequence[bool]) -> set[str]:
    matched = {fact.role for fact, agrees in zip(facts, agreeing, strict=True) if agrees}
    return {fact.role for fact in facts if fact.can_differ} - matched


def _is_rounded(one: Figure, other: Figure) -> bool:
    """Whether either is a rounder form of the other."""
    return one.margin != other.margin and abs(one.centre - other.centre) <= max(one.margin, other.margin)


def _groups(result: Alignment) -> tuple[Ints, Ints]:
    """For each side's nodes, a number that matched nodes share; 0 for those with no match."""
    matches = result.candidates.pairs[result.linked_rows] + result.unreported
    first_target = 0 if result.source is result.target else result.source.size
    size = first_target + result.target.size
    component = component_labels(matches.source, matches.target + first_target, size)
    is_known_to_both = (np.bincount(component)[component] > 1) | (result.source is result.target)
    groups = np.where(is_known_to_both, component + 1, 0)
    return groups[: result.source.size], groups[first_target:]
