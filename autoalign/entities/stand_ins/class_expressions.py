"""OWL's anonymous restrictions, unions and intersections, and the lists that hold their members."""

import numpy as np

from autoalign.core.arrays import Ints, mask_of
from autoalign.core.components import component_labels
from autoalign.core.graph import Graph
from autoalign.core.vocabulary import EQUIVALENT_CLASS, OWL, RDF, RDFS, SUBCLASS_OF
from autoalign.entities.stand_ins.rewrites import Rewrite, triples, with_predicates
from autoalign.entities.triples import join

_ON_PROPERTY, _DISJOINT_WITH, _HAS_VALUE = OWL + "onProperty", OWL + "disjointWith", OWL + "hasValue"
_UNIONS, _INTERSECTION = (OWL + "unionOf", OWL + "disjointUnionOf"), OWL + "intersectionOf"
_FILLERS = (OWL + "someValuesFrom", OWL + "allValuesFrom", OWL + "onClass", _HAS_VALUE)
_LISTS = (*_UNIONS, _INTERSECTION, OWL + "oneOf", OWL + "members", OWL + "distinctMembers")
_DEEPEST = 3
_MOST_DISJOINT = 100  # a longer list would give too many pairs


def rewrite(graph: Graph) -> Rewrite:
    """Replaces each expression by edges between named terms: "C subClassOf (p some D)" becomes "C p D"."""
    graph, (subclass_of, on_property, disjoint_with, has_type) = with_predicates(
        graph, [SUBCLASS_OF, _ON_PROPERTY, _DISJOINT_WITH, RDF + "type"]
    )
    owl = _Expressions(graph)
    unions, intersections = owl.members(*_UNIONS), owl.members(_INTERSECTION)
    equivalents = np.concatenate([owl.ends(EQUIVALENT_CLASS), owl.ends(EQUIVALENT_CLASS)[:, ::-1]])
    definitions = equivalents[owl.is_anonymous[equivalents[:, 1]]]
    above = _spread(np.concatenate([owl.ends(SUBCLASS_OF), definitions, intersections]), intersections, graph)
    above = above[~owl.is_anonymous[above[:, 0]]]
    below = _spread(np.concatenate([_through(definitions, unions), unions]), unions, graph)
    enumerations = owl.members(OWL + "oneOf")
    instances = np.concatenate([_through(definitions, enumerations), enumerations])

    restrictions = owl.ends(_ON_PROPERTY)
    restricted, restriction = join(above[:, 1], restrictions[:, 0])
    classes, (nodes, properties) = above[restricted, 0], restrictions[restriction].T
    is_named = properties < graph.iri_count
    classes, nodes, properties = classes[is_named], nodes[is_named], properties[is_named]
    graph, predicates = with_predicates(graph, [graph.nodes[node] for node in properties.tolist()])
    fillers = _spread(owl.ends(*_FILLERS), np.concatenate([unions, intersections]), graph)
    values = graph.attributes[graph.using(graph.attributes, [_HAS_VALUE])][:, [0, 2]]
    is_bare = ~np.isin(nodes, np.append(fillers[:, 0], values[:, 0]))

    def restricted_to(ends: Ints) -> Ints:
        row, end = join(nodes, ends[:, 0])
        return triples(classes[row], predicates[row], ends[end, 1])

    over_unions = graph.edges[graph.using(graph.edges, [RDFS + "domain", RDFS + "range", _DISJOINT_WITH])]
    disjoint = owl.disjoint_pairs()
    edges = [
        triples(above[:, 0], subclass_of, above[:, 1]),
        triples(below[:, 1], subclass_of, below[:, 0]),
        triples(instances[:, 1], has_type, instances[:, 0]),
        restricted_to(fillers),
        triples(classes[is_bare], on_property, properties[is_bare]),
        _spread(over_unions, unions, graph),
        triples(disjoint[:, 0], disjoint_with, disjoint[:, 1]),
    ]
    plumbing = np.flatnonzero(owl.is_anonymous)
    return Rewrite(graph, plumbing, np.zeros((0, 2), int), np.concatenate(edges), restricted_to(values))


class _Expressions:
    def __init__(self, graph: Graph) -> None:
        self._graph, size = graph, len(graph.nodes)
        rests = self.ends(RDF + "rest")
        rests = rests[rests[:, 1] != graph.node(RDF + "nil")]
        self._list_of = component_labels(rests[:, 0], rests[:, 1], size)
        cells = np.isin(self._list_of, self._list_of[self.ends(*_LISTS)[:, 1]])
        operators = self.ends(*_LISTS, OWL + "complementOf", _ON_PROPERTY)[:, 0]
        self.is_anonymous = cells | mask_of(operators[operators >= graph.iri_count], size)

    def ends(self, *predicates: str) -> Ints:
        return self._graph.edges[self._graph.using(self._graph.edges, predicates)][:, [0, 2]]

    def members(self, *predicates: str) -> Ints:
        """Rows of (node, member of the list that it has under one of the predicates)."""
        lists, items = self.ends(*predicates), self.ends(RDF + "first")
        holder, item = join(self._list_of[lists[:, 1]], self._list_of[items[:, 0]])
        return np.column_stack([lists[holder, 0], items[item, 1]])

    def disjoint_pairs(self) -> Ints:
        typed = self.ends(RDF + "type")
        listed = self.members(OWL + "members")
        listed = listed[np.isin(listed[:, 0], typed[typed[:, 1] == self._graph.node(OWL + "AllDisjointClasses"), 0])]
        listed = np.concatenate([listed, self.members(OWL + "disjointUnionOf")])
        listed = listed[np.bincount(listed[:, 0])[listed[:, 0]] <= _MOST_DISJOINT]
        pairs = _through(listed[:, ::-1], listed)
        return pairs[pairs[:, 0] != pairs[:, 1]]


def _through(rows: Ints, members: Ints) -> Ints:
    """The rows that end in a node with members, once for each member in its place."""
    row, member = join(rows[:, -1], members[:, 0])
    return np.column_stack([rows[row, :-1], members[member, 1]])


def _spread(rows: Ints, members: Ints, graph: Graph) -> Ints:
    """The rows, and a copy for each member of a blank node that they end in, down to `_DEEPEST` levels."""
    found = [rows]
    for _ in range(_DEEPEST):
        found.append(_through(found[-1], members[members[:, 0] >= graph.iri_count]))
    return np.concatenate(found)
