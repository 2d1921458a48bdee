"""The transitive closure of a graph's hierarchies, with its disjointness axioms."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from scipy.sparse import csr_array, eye_array

from autoalign.core import vocabulary
from autoalign.core.arrays import incidence
from autoalign.entities.entities import Entities

_MOST_STEPS = 12  # enough for real hierarchies, and an end to loops


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Each matrix is nodes by nodes."""

    above: csr_array  # all broader classes, concepts or properties
    # For a class or an instance, a property's domain and its range: its classes, and those disjoint with them
    within: list[csr_array]
    outside: list[csr_array]


def find_hierarchy(side: Entities) -> Hierarchy:
    edges = partial(edges_of, side)
    above = parents = (edges(vocabulary.TO_BROADER) + edges(vocabulary.TO_NARROWER).T).tocsr().sign()
    for _ in range(_MOST_STEPS):
        above, before = (parents + above @ parents).sign(), above
        if above.nnz == before.nnz:
            break
    disjoint = edges([vocabulary.DISJOINT_WITH])
    itself = eye_array(side.size, dtype=above.dtype, format="csr")
    starts = [itself + edges(side.type_predicates), edges([vocabulary.DOMAIN]), edges([vocabulary.RANGE])]
    within = [(start @ (itself + above)).sign() for start in starts]
    return Hierarchy(above, within, [(classes @ (disjoint + disjoint.T)).sign() for classes in within])


def edges_of(side: Entities, predicates: Iterable[str]) -> csr_array:
    head, _, tail = side.graph.edges[side.graph.using(side.graph.edges, predicates)].T
    return incidence(head, tail, (side.size, side.size))
