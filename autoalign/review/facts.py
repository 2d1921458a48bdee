"""Two entities' facts side by side, in the graphs' own words."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from autoalign.core.arrays import Ints
from autoalign.core.text import fold, local_name
from autoalign.describing.entities import Entities
from autoalign.describing.predicates import predicate_name
from autoalign.describing.values import value_keys
from autoalign.result.alignment import Alignment

_MOST_FACTS = 200  # of each sort; a hub's other facts are left out
_MOST_HOPS, _MOST_INNER_FACTS = 2, 8
_LONGEST_TEXT = 200

Verdict = Literal["agrees", "differs", ""]
Role = tuple[str, bool]  # a predicate, and whether the entity is its object


@dataclass(frozen=True, slots=True)
class Fact:
    predicate: str
    text: str
    role: Role
    keys: tuple[Hashable, ...]  # what the other end is, then rougher forms; none if it cannot be compared
    verdict: Verdict = ""


class Comparer:
    def __init__(self, result: Alignment) -> None:
        matches = result.candidates.pairs[result.linked_rows] + result.unreported
        targets = matches.target.tolist()
        self.source = _Describer(result.source, result.target, dict(zip(matches.source.tolist(), targets, strict=True)))
        self.target = _Describer(result.target, result.source, dict(zip(targets, targets, strict=True)))
        self._counterparts: tuple[dict[Role, set[Role]], ...] = defaultdict(set), defaultdict(set)
        for pair in result.predicate_pairs:
            for incoming in (False, True):
                left, right = (pair.source, incoming), (pair.target, incoming != pair.inverse)
                self._counterparts[0][left].add(right)
                self._counterparts[1][right].add(left)

    def compare(self, source: int, target: int) -> tuple[list[Fact], list[Fact]]:
        """Each entity's facts: those that differ, then those that agree, then the rest."""
        left, right = self.source.facts(source), self.target.facts(target)
        return _judge(left, right, self._counterparts[0]), _judge(right, left, self._counterparts[1])


def _judge(mine: list[Fact], theirs: list[Fact], counterparts: dict[Role, set[Role]]) -> list[Fact]:
    agreeing, shared = _agreeing(mine, theirs), _agreeing(theirs, mine)
    settled = {fact.role for fact in agreeing}
    disputed = {fact.role for fact in theirs if fact.keys} - {fact.role for fact in shared}

    def verdict(fact: Fact) -> Verdict:
        if fact in agreeing:
            return "agrees"
        rivals = counterparts.get(fact.role, set()) | {fact.role}
        return "differs" if fact.keys and fact.role not in settled and rivals & disputed else ""

    return sorted((replace(fact, verdict=verdict(fact)) for fact in mine), key=lambda fact: fact.verdict, reverse=True)


def _agreeing(mine: list[Fact], theirs: list[Fact]) -> set[Fact]:
    """A date agrees with its year, but not with another date of that year."""
    exact, rough = {key for fact in theirs for key in fact.keys[:1]}, {key for fact in theirs for key in fact.keys}
    return {fact for fact in mine if fact.keys and (fact.keys[0] in rough or not exact.isdisjoint(fact.keys))}


class _Describer:
    def __init__(self, side: Entities, other: Entities, matches: dict[int, int]) -> None:
        self._side, self._graph, self._other, self._matches = side, side.graph, other.graph, matches
        self._words = [predicate_name(side.graph, predicate) for predicate in side.graph.predicates]
        edges = side.graph.edges
        tables = side.graph.attributes, edges, edges[np.argsort(edges[:, 2], kind="stable"), ::-1]
        self._tables = [(rows, np.searchsorted(rows[:, 0], np.arange(side.size + 1))) for rows in tables]

    def name(self, node: int) -> str:
        """A node with no name is called by its type and the start of its id."""
        side, is_blank = self._side, node >= self._graph.iri_count
        if name := side.names.best(node):
            return name
        code = "(blank node)" if is_blank else local_name(self._graph.nodes[node]) or self._graph.nodes[node]
        types = side.types.indices[side.types.indptr[node] : side.types.indptr[node + 1]]
        return f"{side.type_names[types[0]]} {code if len(code) <= 12 else code[:8] + '…'}" if len(types) else code

    def facts(self, node: int) -> list[Fact]:
        facts = list(self._outgoing(node, "", _MOST_HOPS, _MOST_FACTS))
        for predicate, other in self._rows(2, node, _MOST_FACTS):
            facts += self._edge(
                f"← {self._words[predicate]}", (self._graph.predicates[predicate], True), other, node, 1
            )
        name = self._side.names.best(node)
        if name and all(fact.text != name[:_LONGEST_TEXT] for fact in facts):
            facts.insert(0, Fact("name", name, ("", False), (fold(name),)))
        return list(dict.fromkeys(facts))

    def _outgoing(self, node: int, path: str, hops: int, most: int, origin: int = -1) -> Iterator[Fact]:
        graph = self._graph
        for predicate, literal in self._rows(0, node, most):
            value, role = graph.values[literal], (graph.predicates[predicate], False)
            shown = value if len(value) <= _LONGEST_TEXT else value[:_LONGEST_TEXT] + "…"
            yield Fact(path + self._words[predicate], shown, role, tuple(value_keys(value, graph.tags[literal])))
        for predicate, other in self._rows(1, node, most):
            if other != origin and not (path and graph.predicates[predicate] in self._side.type_predicates):
                yield from self._edge(
                    path + self._words[predicate], (graph.predicates[predicate], False), other, node, hops
                )

    def _edge(self, path: str, role: Role, node: int, origin: int, hops: int) -> list[Fact]:
        """A neighbour with no name, such as an address or an event, is shown by its own facts."""
        iri, is_matched = self._graph.nodes[node], node in self._matches
        keys = ([self._matches[node]] if is_matched else []) + ([f"<{iri}>"] if self._other.node(iri) >= 0 else [])
        inner = []
        if hops and not self._side.names.counts[node] and self._side.degrees[node] <= _MOST_INNER_FACTS:
            inner = list(self._outgoing(node, f"{path} › ", hops - 1, _MOST_INNER_FACTS, origin))
        is_shown = not inner or (is_matched and node < self._graph.iri_count)
        return inner + ([Fact(path, self.name(node), role, tuple(keys))] if is_shown else [])

    def _rows(self, table: int, node: int, most: int) -> list[list[int]]:
        rows, starts = self._tables[table]
        found: Ints = rows[starts[node] : starts[node + 1], 1:][:most]
        return list(found.tolist())
