"""Selects the few facts of two entities that a judge is shown.

A field that has nothing in common with the other graph, such as a salary or a note, is never shown.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from statistics import mode

import numpy as np

from autoalign.core.arrays import Floats, Ints, mask_of
from autoalign.entities.entities import Entities
from autoalign.entities.places import find_places
from autoalign.entities.predicates import predicate_name
from autoalign.values.numbers import read_number

_MOST_FACTS = 3
_LEAST_SHARED_VALUES = 0.05  # of a field's values; timestamps and a graph's own ids fall short of it
_LEAST_COVERED = 0.25  # of the values of a much smaller counterpart
_LEAST_SHARED_WORDS = 0.5  # of the words of a field's categories
_FEWEST_IN_COMMON = 10  # words or values; "White" and "Black" are surnames by chance
_SMALLEST_CATEGORY = 3  # entities with one value; a rarer value may identify someone


@dataclass(frozen=True)
class Fact:
    field: int
    text: str
    key: str  # the canonical spelling, which is what is compared


class FactSelector:
    def __init__(self, source: Entities, target: Entities) -> None:
        self._source, self._target = _GraphFacts(source), _GraphFacts(target)
        self._rankings = _Ranking(self._source, self._target), _Ranking(self._target, self._source)

    def select(self, source: int, target: int) -> tuple[list[str], list[str]]:
        """The facts of a source node and of a target node, each as "field: value"."""
        of_source, of_target = self._source.of(source), self._target.of(target)
        return self._rankings[0].best(of_source, of_target), self._rankings[1].best(of_target, of_source)


class _GraphFacts:
    """A graph's values, named neighbours and places. A field is a predicate, its inverse, or the place."""

    def __init__(self, side: Entities) -> None:
        graph, names, places = side.graph, side.names, find_places(side)
        predicates = [predicate_name(graph, predicate) for predicate in graph.predicates]
        self.fields = [*predicates, *(f"is {words} of" for words in predicates), "coordinates"]
        self._names = names.folded
        self._texts = graph.values + names.best_of(names.text)
        self._keys = [keys[0] if keys else "" for keys in side.value_keys] + names.best_of(names.folded)

        values = graph.attributes[~graph.using(graph.attributes, names.origins)]
        edges = _edges_to_named(side, values) + np.array([0, 0, len(graph.values)])
        located = np.column_stack([places.nodes, np.full(len(places.nodes), len(self.fields) - 1)])
        located = np.column_stack([located, len(self._texts) + np.arange(len(located))])
        self._texts += _coordinates(places.points, decimals=2)  # to a kilometre
        self._keys += _coordinates(places.points, decimals=1)

        rows = np.concatenate([values[~places.predicates[values[:, 1]]], edges, located])
        self._rows: Ints = rows[np.argsort(rows[:, 0], kind="stable")]  # of (node, field, text)
        self.counts: dict[int, Counter[str]] = defaultdict(Counter)  # of each field's keys
        cells, counts = np.unique(rows[:, 1:], axis=0, return_counts=True)
        for (field, text), count in zip(cells.tolist(), counts.tolist(), strict=True):
            if key := self._keys[text]:
                self.counts[field][key] += count

    def of(self, node: int) -> list[Fact]:
        first, last = np.searchsorted(self._rows[:, 0], [node, node + 1])
        rows = self._rows[first:last].tolist()
        return [Fact(field, self._texts[text], self._keys[text]) for _, field, text in rows if self._keys[text]]

    @cached_property
    def words(self) -> set[str]:
        """Those of all names and facts."""
        return {word for text in (*self._names, *self._keys) for word in text.split() if word.isalpha()}


class _Ranking:
    """Ranks one graph's fields by how many of their values the other graph has too."""

    def __init__(self, own: _GraphFacts, other: _GraphFacts) -> None:
        self._own, self._other = own, other
        fields_with: dict[str, list[int]] = defaultdict(list)
        for field, counts in other.counts.items():
            for key in counts:
                fields_with[key].append(field)
        self._shared: dict[int, int] = {}
        self._counterpart: dict[int, int] = {}  # the other graph's field that has most of those values
        for field, counts in own.counts.items():
            if shared := [key for key in counts if key in fields_with]:
                counterpart = mode(at for key in shared for at in fields_with[key])
                if len(shared) >= _LEAST_SHARED_VALUES * len(counts) or _covers(counts, other.counts[counterpart]):
                    self._shared[field], self._counterpart[field] = len(shared), counterpart

    def best(self, facts: list[Fact], others: list[Fact]) -> list[str]:
        """Facts of shared fields, first of those whose counterpart the other entity has. With none, its categories."""
        other_keys, other_fields = {fact.key for fact in others}, {fact.field for fact in others}
        shown = [fact for fact in facts if fact.field in self._shared] or list(filter(self._is_category, facts))
        # Of a field's several values the last one stays, so those that the other entity has too go last.
        by_field = {fact.field: fact for fact in sorted(shown, key=lambda fact: fact.key in other_keys)}
        ranked = sorted(by_field, key=lambda field: (-self._shared.get(field, 0), field))
        chosen = sorted(ranked, key=lambda field: self._counterpart.get(field) not in other_fields)[:_MOST_FACTS]
        return [f"{self._own.fields[field]}: {by_field[field].text}" for field in ranked if field in chosen]

    def _is_category(self, fact: Fact) -> bool:
        return self._own.counts[fact.field][fact.key] >= _SMALLEST_CATEGORY and fact.field in self._category_fields

    @cached_property
    def _category_fields(self) -> set[int]:
        """Those whose common values are mostly in words that the other graph uses, as sectors are in companies' names.

        They tell what an entity is even where the other graph has only names.
        """
        found = set()
        for field, counts in self._own.counts.items():
            words = {word for key, count in counts.items() if count >= _SMALLEST_CATEGORY for word in key.split()}
            if len(words & self._other.words) >= max(_FEWEST_IN_COMMON, _LEAST_SHARED_WORDS * len(words)):
                found.add(field)
        return found


def _covers(keys: Counter[str], counterpart: Counter[str]) -> bool:
    """Whether a field holds much of a smaller one's values. Numbers are left out, as any row of ids holds them all."""
    shared = sum(key in keys and read_number(key) is None for key in counterpart)
    return shared >= max(_FEWEST_IN_COMMON, _LEAST_COVERED * len(counterpart))


def _edges_to_named(side: Entities, values: Ints) -> Ints:
    """Rows of (node, field, neighbour). A node that states nothing itself is known by those that point to it."""
    edges = side.graph.edges
    is_named = (side.names.counts > 0) & ~side.is_standard
    outgoing = edges[is_named[edges[:, 2]]]
    states_nothing = ~mask_of(np.append(values[:, 0], outgoing[:, 0]), side.size) & ~side.is_class
    incoming = edges[is_named[edges[:, 0]] & states_nothing[edges[:, 2]], ::-1]
    return np.concatenate([outgoing, incoming + np.array([0, len(side.graph.predicates), 0])])


def _coordinates(points: Floats, decimals: int) -> list[str]:
    """The latitude and longitude of each point on the unit sphere."""
    x, y, z = points.T
    degrees = np.degrees(np.column_stack([np.arcsin(z), np.arctan2(y, x)]))
    return [f"{latitude:.{decimals}f}, {longitude:.{decimals}f}" for latitude, longitude in degrees.tolist()]
