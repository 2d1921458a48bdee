"""Nodes that spell a triple out as a subject, a predicate and an object."""

import numpy as np

from autoalign.core.arrays import Ints
from autoalign.core.graph import Graph
from autoalign.core.vocabulary import TYPE_PREDICATES
from autoalign.entities.predicates import Naming, namings, worded
from autoalign.entities.stand_ins.rewrites import Rewrite, moved_to_owners, triples, with_predicates
from autoalign.entities.triples import join

_PARTS = ("subject|annotated source", "predicate|property|annotated property", "object|annotated target")


def rewrite(graph: Graph) -> Rewrite:
    """The subject gets the triple itself, and whatever else is said of it."""
    is_subject, is_predicate, is_object = (worded(graph, f"(has )?({words})") for words in _PARTS)
    edges, attributes = graph.edges, graph.attributes
    subjects = edges[is_subject[edges[:, 1]]]
    predicates = edges[is_predicate[edges[:, 1]] & (edges[:, 2] < graph.iri_count)]
    objects = [rows[is_object[rows[:, 1]]] for rows in (edges, attributes)]
    subjects = subjects[np.isin(subjects[:, 0], np.concatenate(objects)[:, 0])]
    subject, predicate = join(subjects[:, 0], predicates[:, 0])
    owners = subjects[subject][:, [0, 2]]
    extended, stated = with_predicates(graph, [graph.nodes[node] for node in predicates[predicate, 2].tolist()])
    qualifies = ~(is_subject | is_predicate | is_object) & (namings(graph) == Naming.NONE)
    qualifies &= ~np.isin(graph.predicates, TYPE_PREDICATES)

    def facts(rows: Ints, objects: Ints) -> Ints:
        statement, end = join(owners[:, 0], objects[:, 0])
        spelled_out = triples(owners[statement, 1], stated[statement], objects[end, 2])
        return np.concatenate([spelled_out, moved_to_owners(rows[qualifies[rows[:, 1]]], owners)])

    return Rewrite(extended, owners[:, 0], owners, facts(edges, objects[0]), facts(attributes, objects[1]))
