"""Turns a stream of statements into a graph in canonical order."""

import sys
from array import array
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from autoalign.core.arrays import Ints, number, numbering, sorted_rows
from autoalign.core.graph import Graph, Statement

_MOST_REFINEMENTS = 16


def build_graph(statements: Iterable[Statement], row_ids: Iterable[str] = ()) -> Graph:
    """The graph of the statements. Each of `row_ids` is a node that is not blank, even if no statement holds it."""
    nodes, predicates, literals = numbering(), numbering(), numbering()
    edge_terms, attribute_terms = array("i"), array("i")
    rows = {row: nodes[row] for row in row_ids}
    for subject, predicate, value, tag in statements:
        if tag is None:
            edge_terms.extend((nodes[subject], predicates[predicate], nodes[value]))
        else:
            attribute_terms.extend((nodes[subject], predicates[predicate], literals[value, sys.intern(tag)]))

    iris = sorted(node for node in nodes if node in rows or not node.startswith("_:"))
    blanks = [node for node in nodes if node not in rows and node.startswith("_:")]
    predicate_table, literal_table = sorted(predicates), sorted(literals)
    node_at, predicate_at = _positions(iris + blanks, nodes), _positions(predicate_table, predicates)
    edges = _renumber(edge_terms, node_at, predicate_at, node_at)
    attributes = _renumber(attribute_terms, node_at, predicate_at, _positions(literal_table, literals))
    if blanks:
        node_at = _canonical_positions(edges, attributes, len(iris), len(nodes))
        edges = _renumber(edges, node_at, np.arange(len(predicates)), node_at)
        attributes = _renumber(attributes, node_at, np.arange(len(predicates)), np.arange(len(literals)))
    return Graph(
        nodes=iris + [f"_:b{blank}" for blank in range(len(blanks))],
        iri_count=len(iris),
        predicates=predicate_table,
        values=[value for value, _ in literal_table],
        tags=[tag for _, tag in literal_table],
        edges=edges,
        attributes=attributes,
    )


def unite(graphs: Sequence[Graph], iris: Sequence[list[str]]) -> tuple[Graph, list[Ints]]:
    """One graph of all, in which each graph's nodes go by its list of `iris`; and where each node is in it."""
    if len(graphs) == 1 and iris[0] == graphs[0].nodes[: graphs[0].iri_count]:
        (only,) = graphs
        whole = Graph(only.nodes, only.iri_count, only.predicates, only.values, only.tags, only.edges, only.attributes)
        return whole, [np.arange(len(only.nodes))]
    literals = [list(zip(graph.values, graph.tags, strict=True)) for graph in graphs]
    named, named_at = _shared_table(iris)
    predicates, predicate_at = _shared_table([graph.predicates for graph in graphs])
    literal_table, literal_at = _shared_table(literals)
    size, places, edges, attributes = len(named), [], [], []
    for at, graph in enumerate(graphs):
        blanks = len(graph.nodes) - graph.iri_count
        node_at = np.append(named_at[at], np.arange(size, size + blanks))
        size += blanks
        places.append(node_at)
        edges.append(_renumber(graph.edges, node_at, predicate_at[at], node_at))
        attributes.append(_renumber(graph.attributes, node_at, predicate_at[at], literal_at[at]))
    whole = Graph(
        nodes=named + [f"_:b{blank}" for blank in range(size - len(named))],
        iri_count=len(named),
        predicates=predicates,
        values=[value for value, _ in literal_table],
        tags=[tag for _, tag in literal_table],
        edges=sorted_rows(*np.concatenate(edges).T),
        attributes=sorted_rows(*np.concatenate(attributes).T),
    )
    return whole, places


def _shared_table(tables: Sequence[Sequence[Any]]) -> tuple[list[Any], list[Ints]]:
    """The sorted entries of all tables, and where those of each table are among them."""
    shared = sorted(dict.fromkeys(chain(*tables)))  # runs that are in order already cost next to nothing
    position = {entry: at for at, entry in enumerate(shared)}
    return shared, [number(table, position) for table in tables]


def _positions(table: Sequence[Any], numbers: dict[Any, int]) -> Ints:
    return np.argsort(np.fromiter(map(numbers.__getitem__, table), np.int64))


def _renumber(terms: Any, *positions: Ints) -> Ints:
    return sorted_rows(*(at[column] for at, column in zip(positions, np.asarray(terms).reshape(-1, 3).T, strict=True)))


def _canonical_positions(edges: Ints, attributes: Ints, iri_count: int, node_count: int) -> Ints:
    """Order blank nodes by what surrounds them, since their labels are arbitrary."""
    colour = np.minimum(np.arange(node_count), iri_count).astype(np.uint64)
    colours = 0
    for _ in range(_MOST_REFINEMENTS):
        around = _mix(colour, np.zeros(node_count, np.int64))
        np.add.at(around, edges[:, 0], _mix(colour[edges[:, 2]], 3 * edges[:, 1] + 1))
        np.add.at(around, edges[:, 2], _mix(colour[edges[:, 0]], 3 * edges[:, 1] + 2))
        np.add.at(around, attributes[:, 0], _mix(attributes[:, 2], 3 * attributes[:, 1] + 3))
        colour[iri_count:] = around[iri_count:]
        colours, before = len(np.unique(colour[iri_count:])), colours
        if colours == before:
            break
    return np.concatenate([np.arange(iri_count), iri_count + np.argsort(np.argsort(colour[iri_count:], kind="stable"))])


def _mix(values: Ints, salt: Ints) -> Ints:
    mixed = values.astype(np.uint64) + salt.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(multiplier)
    return mixed
