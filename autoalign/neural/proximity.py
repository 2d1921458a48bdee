"""The predicate proximity graph: every triple of both graphs, with its ends replaced by their type sets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array, vstack

from autoalign.core.arrays import Ints, incidence, number, numbering
from autoalign.core.components import component_labels
from autoalign.core.vocabulary import OWL
from autoalign.entities.entities import Entities
from autoalign.entities.values import literal_type

_UNTYPED = OWL + "Thing"


@dataclass(frozen=True, eq=False)
class ProximityGraph:
    type_sets: csr_array  # which types each set holds; aligned types share a column
    set_sizes: Ints  # how many nodes and literals have each set
    triples: Ints  # rows of (type set, predicate, type set)
    counts: Ints  # how many triples each row stands for
    predicate_ids: tuple[Ints, Ints]  # each graph's predicates in one numbering; equal IRIs share a number
    predicate_count: int


def proximity_graph(source: Entities, target: Entities, aligned_types: Sequence[Sequence[str]]) -> ProximityGraph:
    sides, types, predicates = (source, target), numbering(), numbering()
    stated = [_types_of_terms(side, types) for side in sides]
    left, right = (number([pair[end] for pair in aligned_types], types) for end in (0, 1))
    merged = component_labels(left, right, len(types))
    terms = vstack([incidence(rows, merged[columns], (size, merged.max() + 1)) for rows, columns, size in stated])

    fingerprint = terms @ np.random.default_rng(0).random(terms.shape[1])
    _, examples, set_of, set_sizes = np.unique(fingerprint, True, True, True)
    source_ids, target_ids = (number(side.graph.predicates, predicates) for side in sides)
    keys = []
    for side, sets, ids in zip(sides, np.split(set_of, [stated[0][2]]), (source_ids, target_ids), strict=True):
        for rows, offset in ((side.graph.edges[~side.typing], 0), (side.graph.attributes, side.size)):
            keys.append(
                (sets[rows[:, 0]] * len(predicates) + ids[rows[:, 1]]) * len(examples) + sets[offset + rows[:, 2]]
            )
    distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
    triples = np.column_stack(np.unravel_index(distinct, (len(examples), len(predicates), len(examples))))
    return ProximityGraph(
        csr_array(terms)[examples], set_sizes, triples, counts, (source_ids, target_ids), len(predicates)
    )


def _types_of_terms(side: Entities, types: dict[str, int]) -> tuple[Ints, Ints, int]:
    """(term, type) for every node, then every literal, and the number of terms."""
    graph, typed = side.graph, coo_array(side.types)
    untyped = np.flatnonzero(np.diff(side.types.indptr) == 0)
    rows = [typed.row, untyped, side.size + np.arange(len(graph.values))]
    columns = [
        number(side.type_ids, types)[typed.col],
        np.full(len(untyped), types[_UNTYPED]),
        number(map(literal_type, graph.values, graph.tags), types),
    ]
    return np.concatenate(rows), np.concatenate(columns), side.size + len(graph.values)
