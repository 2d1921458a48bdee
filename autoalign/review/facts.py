"""An entity's facts, in the graph's own words."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from autoalign.core.arrays import Ints, starts_of
from autoalign.core.text import local_name
from autoalign.core.vocabulary import STRING
from autoalign.entities.entities import Entities
from autoalign.entities.figures import Figure, read_figure
from autoalign.entities.predicates import predicate_name
from autoalign.entities.values import keys_of_readings, value_keys

_MOST_VALUES = 100  # of each predicate; a hub's others are only counted
_MOST_HOPS, _MOST_INNER_FACTS = 2, 8
_LONGEST_TEXT = 2000
_ATTRIBUTES, _OUTGOING, _INCOMING = range(3)


class Fact(NamedTuple):
    """A predicate and its value as they are shown, with what is needed to compare them."""

    predicate: str
    text: str
    role: str  # the predicate's IRI, after ^ for an incoming edge
    spellings: tuple[str, ...] = ()  # of the value or the neighbour's name: the exact one, then rougher ones
    identity: int | str = 0  # of a neighbour that both graphs know
    can_differ: bool = False
    figure: Figure | None = None


def role_of(predicate: str, is_incoming: bool) -> str:
    return f"^{predicate}" if is_incoming else predicate


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"


class Describer:
    """Gives the name and the facts of each entity of one graph."""

    def __init__(self, side: Entities, other: Entities, groups: Ints) -> None:
        """Nodes that are matched, in either graph, have the same number in `groups`. The rest have 0."""
        self._side, self._graph, self._other, self._groups = side, side.graph, other.graph, groups
        self._words = [predicate_name(side.graph, predicate) for predicate in side.graph.predicates]
        edges = side.graph.edges
        tables = side.graph.attributes, edges, edges[np.argsort(edges[:, 2], kind="stable"), ::-1]
        self._tables = [(rows, starts_of(rows[:, 0], side.size)) for rows in tables]
        self._neighbour, self._value = cache(self._as_neighbour), cache(self._as_value)

    def name(self, node: int) -> str:
        """The node's best name, or else its type and the start of its id."""
        side, is_blank = self._side, node >= self._graph.iri_count
        if name := side.names.best(node):
            return name
        code = "(blank node)" if is_blank else local_name(self._graph.nodes[node]) or self._graph.nodes[node]
        types = side.types.indices[side.types.indptr[node] : side.types.indptr[node + 1]]
        return f"{side.type_names[types[0]]} {code if len(code) <= 12 else code[:8] + '…'}" if len(types) else code

    def facts(self, node: int) -> list[Fact]:
        facts = [fact for table in (_ATTRIBUTES, _OUTGOING, _INCOMING) for fact in self._listed(table, node)]
        name = self._side.names.best(node)
        if name and all(fact.text != name for fact in facts):
            facts.insert(0, _literal("name", "", name, STRING, [name]))
        return list(dict.fromkeys(facts))

    def _listed(self, table: int, node: int) -> Iterator[Fact]:
        values = defaultdict(list)
        for predicate, value in self._rows(table, node):
            values[predicate].append(value)
        for predicate, listed in values.items():
            path = ("← " if table == _INCOMING else "") + self._words[predicate]
            hops = 1 if table == _INCOMING else _MOST_HOPS
            shown = listed[:_MOST_VALUES]
            facts = [fact for value in shown for fact in self._stated(table, path, predicate, value, node, hops)]
            if left_out := len(listed) - len(shown):
                # What the other entity has may be among those left out.
                facts = [fact._replace(can_differ=False) for fact in facts]
                facts.append(Fact(path, f"and {left_out:,} more", ""))
            yield from facts

    def _stated(self, table: int, path: str, predicate: int, value: int, origin: int, hops: int) -> list[Fact]:
        """The facts for one triple. A nameless neighbour, such as an address, is shown by its own facts."""
        graph, side = self._graph, self._side
        role = role_of(graph.predicates[predicate], table == _INCOMING)
        if table == _ATTRIBUTES:
            return [self._value(path, role, value)]
        inner = []
        if hops and not side.names.counts[value] and side.degrees[value] <= _MOST_INNER_FACTS:
            inner = list(self._inner(value, path, origin, hops - 1))
        if inner and not (self._groups[value] and value < graph.iri_count):
            return inner
        name, spellings, identity = self._neighbour(value)
        return [*inner, Fact(path, name, role, spellings, identity, can_differ=bool(identity))]

    def _inner(self, node: int, path: str, origin: int, hops: int) -> Iterator[Fact]:
        for table in (_ATTRIBUTES, _OUTGOING):
            for predicate, value in self._rows(table, node)[:_MOST_INNER_FACTS]:
                is_type = self._graph.predicates[predicate] in self._side.type_predicates
                if table == _ATTRIBUTES or not (value == origin or is_type):
                    yield from self._stated(table, f"{path} › {self._words[predicate]}", predicate, value, node, hops)

    def _as_value(self, path: str, role: str, literal: int) -> Fact:
        return _literal(
            path, role, self._graph.values[literal], self._graph.tags[literal], self._side.readings(literal)
        )

    def _as_neighbour(self, node: int) -> tuple[str, tuple[str, ...], int | str]:
        iri, name = self._graph.nodes[node], self._side.names.best(node)
        is_shared = iri in self._other and not (self._graph.opaque_ids or self._other.opaque_ids)
        identity = int(self._groups[node]) or (iri if is_shared else 0)
        return self.name(node), tuple(value_keys(name, STRING)) if name else (), identity

    def _rows(self, table: int, node: int) -> list[list[int]]:
        rows, starts = self._tables[table]
        return list(rows[starts[node] : starts[node + 1], 1:].tolist())


def _literal(path: str, role: str, value: str, tag: str, readings: list[str]) -> Fact:
    spellings = tuple(keys_of_readings(readings, tag))
    text = shortened(value, _LONGEST_TEXT)
    return Fact(path, text, role, spellings, can_differ=bool(spellings), figure=read_figure(readings[0]))
