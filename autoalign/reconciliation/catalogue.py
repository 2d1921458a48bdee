"""A graph in the terms of the reconciliation API: entities, types, properties and their values."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
from anyascii import anyascii

from autoalign.core.arrays import Ints, Mask, starts_of
from autoalign.core.graph import COLUMN_PREFIX
from autoalign.core.text import local_name
from autoalign.core.vocabulary import OWL, SUBCLASS_OF
from autoalign.entities.entities import Entities
from autoalign.entities.hints import predicates_called
from autoalign.entities.predicates import predicate_name

Json = dict[str, Any]

THING = OWL + "Thing"  # the type of all entities; clients need one, and a table's rows may have none

_FACTS_IN_A_DESCRIPTION, _LONGEST_FACT = 3, 60


class Catalogue:
    """Values are those of the graph as it was read, in their own spelling."""

    def __init__(self, entities: Entities) -> None:
        self._entities, self._graph = entities, entities.stated
        self._properties = [self._as_property(predicate) for predicate in self._graph.predicates]
        self._attributes, self._edges = (
            (rows, starts_of(rows[:, 0], len(self._graph.nodes)))
            for rows in (self._graph.attributes, self._graph.edges)
        )
        self.instances = cache(self._instances)

    def node(self, id: str) -> int:
        """The node of an id, or -1. That of an alias is its entity."""
        node = self._entities.graph.node(id)
        return int(self._entities.stand_ins.meant[node]) if node >= 0 else -1

    def entity(self, node: int) -> Json:
        return {"id": self._entities.graph.nodes[node], "name": self._entities.label(node)}

    def described(self, node: int) -> Json:
        """With a few facts, to tell it from its namesakes."""
        entity, skipped = self.entity(node), {*self._entities.names.origins, *self._entities.type_predicates}
        texts = (text_of(values[0]) for predicate, values in self.values(node).items() if predicate not in skipped)
        facts = [text for text in dict.fromkeys(texts) if len(text) <= _LONGEST_FACT and text != entity["name"]]
        return entity | {"description": "; ".join(facts[:_FACTS_IN_A_DESCRIPTION])}

    def starting_with(self, prefix: str) -> Iterator[int]:
        """The node with this id, then those with a name that begins so, in the order of their names."""
        if (node := self.node(prefix)) >= 0:
            yield node
        names, start = self._sorted_names, searchable(prefix)
        for at in range(bisect_left(names, (start,)), len(names)):
            if not names[at][0].startswith(start):
                return
            yield names[at][1]

    @cached_property
    def _sorted_names(self) -> list[tuple[str, int]]:
        names, linkable = self._entities.names, self._entities.linkable
        named = zip(names.text, names.owner.tolist(), strict=True)
        return sorted((searchable(name), node) for name, node in named if linkable[node])

    @cached_property
    def types(self) -> list[Json]:
        """The most used first, then the classes above them."""
        entities, edges = self._entities, self._entities.graph.edges
        used = [entities.type_ids[at] for at in np.argsort(-entities.types.sum(axis=0), kind="stable")]
        above = edges[entities.graph.using(edges, [SUBCLASS_OF]) & (edges[:, 2] < entities.graph.iri_count), 2]
        iris = dict.fromkeys([THING, *used, *(entities.graph.nodes[node] for node in above.tolist())])
        return list(map(self._as_type, iris))

    def types_of(self, node: int) -> list[Json]:
        types = self._entities.types
        columns = types.indices[types.indptr[node] : types.indptr[node + 1]]
        return list(map(self._as_type, [self._entities.type_ids[column] for column in columns] or [THING]))

    def _as_type(self, iri: str) -> Json:
        """OpenRefine 3.6 puts a type's id into an address as it is, so what would end it there is percent-encoded."""
        name = "Any entity" if iri == THING else self._entities.type_name(iri)
        return {"id": re.sub("[#&+%]", lambda mark: quote(mark[0]), iri), "name": _without_tags(name)}

    def _instances(self, type: str) -> Mask:
        """The nodes of a type or its subclasses. It is given by its id, its IRI or its name."""
        iri = unquote(type) if any(known["id"] == type for known in self.types) else type
        return np.ones(self._entities.size, bool) if iri == THING else self._entities.of_types([iri])

    def properties(self, type: str) -> list[Json]:
        """Those that the type's instances have, the most used first."""
        rows = np.concatenate([self._graph.attributes, self._graph.edges])
        uses = np.bincount(rows[self.instances(type)[rows[:, 0]], 1])
        return [self._properties[at] for at in np.argsort(-uses, kind="stable") if uses[at]]

    def predicate(self, property_id: str) -> str | None:
        return next(iter(predicates_called(self._graph, [property_id])), None)

    def name_of(self, predicate: str) -> str:
        return local_name(predicate) if predicate.startswith(COLUMN_PREFIX) else predicate_name(self._graph, predicate)

    def _as_property(self, predicate: str) -> Json:
        name = self.name_of(predicate)
        return {"id": name if predicate.startswith(COLUMN_PREFIX) else predicate, "name": _without_tags(name)}

    def values(self, node: int) -> dict[str, list[Json]]:
        """Under each of the node's predicates, texts as {"str"} and entities as {"id", "name"}."""
        found: dict[str, list[Json]] = {}
        stated = [(predicate, {"str": self._graph.values[literal]}) for predicate, literal in self._literals(node)]
        stated += [(predicate, self._neighbour(other)) for predicate, other in _rows(*self._edges, node)]
        for predicate, value in stated:
            found.setdefault(self._graph.predicates[predicate], []).append(value)
        return found

    def _neighbour(self, node: int) -> Json:
        """A blank node, such as an address, has no id to give. Its own values stand for it."""
        if node < self._graph.iri_count:
            return self.entity(node)
        return {"str": ", ".join(self._graph.values[literal] for _, literal in self._literals(node))}

    def _literals(self, node: int) -> Iterable[list[int]]:
        return _rows(*self._attributes, node)


def searchable(text: str) -> str:
    """Not `fold`, which would read the first letters of "Tennessee" as a number."""
    return anyascii(text).lower()


def text_of(value: Json) -> str:
    return str(value["str"] if "str" in value else value["name"])


def _without_tags(name: str) -> str:
    """OpenRefine 3.6 shows the names of proposed properties as HTML."""
    return name.replace("<", "‹")


def _rows(rows: Ints, starts: Ints, node: int) -> Iterable[list[int]]:
    return list(rows[starts[node] : starts[node + 1], 1:].tolist())
