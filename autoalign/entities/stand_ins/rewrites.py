"""A rewrite of a graph: the stand-ins to remove, and the rows that replace theirs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from autoalign.core.arrays import Ints, mask_of, number
from autoalign.core.graph import Graph
from autoalign.entities.triples import join, ordered


@dataclass(frozen=True, eq=False)
class Rewrite:
    graph: Graph  # before the rewrite, but with any predicates and literals that the new rows need
    stand_ins: Ints
    owners: Ints  # rows of (stand-in, what it stands for)
    edges: Ints
    attributes: Ints

    def applied(self) -> Graph:
        """The graph with the new rows, and with no row that holds a stand-in."""
        if not len(self.stand_ins) + len(self.edges):
            return self.graph
        is_gone = mask_of(self.stand_ins, len(self.graph.nodes))
        edges = np.concatenate([self.graph.edges, self.edges])
        attributes = np.concatenate([self.graph.attributes, self.attributes])
        return replace(
            self.graph,
            edges=ordered(edges[~is_gone[edges[:, 0]] & ~is_gone[edges[:, 2]]]),
            attributes=ordered(attributes[~is_gone[attributes[:, 0]]]),
        )


def moved_to_owners(rows: Ints, owners: Ints) -> Ints:
    """The stand-ins' rows, each with the owner as its subject."""
    row, owner = join(rows[:, 0], owners[:, 0])
    return np.column_stack([owners[owner, 1], rows[row, 1:]])


def sole_owners(owners: Ints, size: int) -> Ints:
    """For each node, its owner if it has just one, and otherwise itself."""
    sole = owners[np.bincount(owners[:, 0])[owners[:, 0]] == 1]
    nodes = np.arange(size)
    nodes[sole[:, 0]] = sole[:, 1]
    return nodes


def with_predicates(graph: Graph, iris: Sequence[str]) -> tuple[Graph, Ints]:
    """The graph with these predicates in its table, and their numbers."""
    predicates = graph.predicates + sorted(set(iris).difference(graph.predicates))
    return replace(graph, predicates=predicates), number(iris, {iri: at for at, iri in enumerate(predicates)})


def triples(heads: Ints, predicate: Ints | int, tails: Ints) -> Ints:
    return np.column_stack([heads, np.broadcast_to(predicate, len(heads)), tails])
