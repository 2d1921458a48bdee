"""IRIs that both graphs use, and links that either graph states to the other."""

import numpy as np

from autoalign.core.arrays import Ints, Mask, mask_of
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities


def is_global(iri: str) -> bool:
    """Relative and file IRIs mean something only within their own graph."""
    return ":" in iri and not iri.startswith("file:")


def shared_iris(source: Entities, target: Entities) -> Pairs:
    """The pairs of nodes that have the same IRI."""
    left, right = source.graph, target.graph
    if left.opaque_ids or right.opaque_ids:
        return Pairs()
    iris = sorted(filter(is_global, set(left.nodes[: left.iri_count]).intersection(right.nodes)))
    shared = Pairs(source.nodes_of(iris), target.nodes_of(iris))
    return Pairs.union(shared[source.is_present[shared.source] & target.is_present[shared.target]])


def mentioned_iris(source: Entities, target: Entities) -> Pairs:
    """Shared IRIs that a graph merely mentions, and standard terms. Each is a value that both graphs have."""
    shared = shared_iris(source, target)
    are_described = source.described[shared.source] & target.described[shared.target]
    return shared[~are_described | (source.is_standard[shared.source] & target.is_standard[shared.target])]


def stated_pairs(source: Entities, target: Entities) -> Pairs:
    """Nodes that one of the graphs says are the same."""
    forward, backward = _stated(source, target), _stated(target, source)
    return Pairs.union(Pairs(*forward), Pairs(*backward[::-1]))


def mere_mentions(source: Entities, target: Entities) -> tuple[Mask, Mask]:
    """The nodes of each graph that only mention an IRI of the other, and so need no partner."""
    mentioned = mentioned_iris(source, target)
    here, there = mentioned.source, mentioned.target
    # The entity is where the IRI is described or, failing that, where the other graph's link leads.
    claimed = [
        mask_of(_stated(other, side)[1], side.size)[nodes]
        for side, other, nodes in ((source, target, here), (target, source, there))
    ]
    left, right = 2 * source.described[here] + claimed[0], 2 * target.described[there] + claimed[1]
    return mask_of(here[left <= right], source.size), mask_of(there[right <= left], target.size)


def _stated(side: Entities, other: Entities) -> tuple[Ints, Ints]:
    links = [(node, iri) for node, iri in side.stated_links if is_global(iri) and not other.graph.opaque_ids]
    nodes, partners = np.array([node for node, _ in links], np.int64), other.nodes_of(iri for _, iri in links)
    nodes, partners = nodes[partners >= 0], partners[partners >= 0]
    found = side.is_present[nodes] & other.is_present[partners]
    return nodes[found], partners[found]
