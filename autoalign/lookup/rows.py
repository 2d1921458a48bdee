"""A graph's entities as rows, which is the form that a record has."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from autoalign.core.arrays import Ints, excerpt_of, starts_of, take
from autoalign.core.graph import Graph
from autoalign.core.vocabulary import STRING
from autoalign.entities.entities import Entities
from autoalign.entities.names import Names
from autoalign.entities.triples import join, ordered

_MOST_EDGES_OF_A_PART = 10  # a nameless node with more is a thing of its own, and no address or geometry


class Rows(Entities):
    """Entities with no edges. A neighbour is a value: its name, or its own values if it has none."""

    def __init__(self, entities: Entities) -> None:
        self._describe(_without_edges(entities), entities.names, entities, np.arange(entities.size))
        self._spellings, self.stand_ins = entities._spellings, entities.stand_ins
        self.value_keys = entities.value_keys + [
            self._keys(self.readings(at), at) for at in range(len(entities.graph.values), len(self.graph.values))
        ]

    def excerpt(self, nodes: Ints) -> "Rows":
        """These rows, in ascending order, as they were read among all. Only predicates keep their numbers."""
        graph, other = self.graph, object.__new__(Rows)
        starts, at = excerpt_of(self._starts, nodes)
        literals, literal = np.unique(graph.attributes[at, 2], return_inverse=True)
        holder = np.repeat(np.arange(len(nodes)), np.diff(starts))
        part = replace(
            graph,
            opaque_ids=graph.opaque_ids or not len(nodes),
            nodes=take(graph.nodes, nodes),
            iri_count=int(np.count_nonzero(nodes < graph.iri_count)),
            values=take(graph.values, literals),
            tags=take(graph.tags, literals),
            attributes=np.column_stack([holder, graph.attributes[at, 1], literal]),
        )
        other._describe(part, self.names.excerpt(nodes), self, nodes)
        other._spellings = dict(enumerate(map(self.readings, literals.tolist())))
        other.value_keys = [self.value_keys[literal] for literal in literals.tolist()]
        return other

    def _describe(self, graph: Graph, names: Names, whole: Entities, nodes: Ints) -> None:
        """`nodes` are the numbers that the graph's nodes have in `whole`."""
        self.synonyms, self.type_predicates = whole.synonyms, whole.type_predicates
        self.graph, self.names, self.size = graph, names, len(nodes)
        self.typing, self.type_ids = np.zeros(0, bool), []
        self.is_standard = whole.is_standard[nodes]
        self.described, self.is_present = whole.described[nodes], whole.is_present[nodes]
        self.matchable, self.linkable, self.is_term = (
            whole.matchable[nodes],
            whole.linkable[nodes],
            whole.is_term[nodes],
        )

    @cached_property
    def _starts(self) -> Ints:
        return starts_of(self.graph.attributes[:, 0], self.size)


def _without_edges(entities: Entities) -> Graph:
    graph, names = entities.graph, entities.names
    edges = graph.edges[~entities.typing]
    if not len(edges):
        return replace(graph, edges=edges)
    is_named = names.counts[edges[:, 2]] > 0
    neighbours, literal = np.unique(edges[is_named, 2], return_inverse=True)
    as_names = np.column_stack([edges[is_named, :2], len(graph.values) + literal])
    to_parts = edges[~is_named & (entities.degrees[edges[:, 2]] <= _MOST_EDGES_OF_A_PART)]
    edge, attribute = join(to_parts[:, 2], graph.attributes[:, 0])
    of_parts = np.column_stack([to_parts[edge, 0], graph.attributes[attribute, 1:]])
    return replace(
        graph,
        values=graph.values + take(names.text, names.starts[neighbours]),
        tags=graph.tags + [STRING] * len(neighbours),
        edges=edges[:0],
        attributes=ordered(np.concatenate([graph.attributes, as_names, of_parts])),
    )
