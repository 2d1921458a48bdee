"""IRIs that both graphs use."""

import numpy as np

from autoalign.core.pairs import Pairs
from autoalign.describing.entities import Entities


def mentioned_iris(source: Entities, target: Entities) -> Pairs:
    """Shared IRIs that a graph merely mentions. They need no matching: each is a value that both graphs have."""
    shared = shared_iris(source, target)
    return shared[~(source.described[shared.source] & target.described[shared.target])]


def shared_iris(source: Entities, target: Entities) -> Pairs:
    """Nodes with the same IRI. Relative and file IRIs mean something only within their own graph."""
    left, right = source.graph, target.graph
    common = set(left.nodes[: left.iri_count]).intersection(right.nodes)
    iris = sorted(iri for iri in common if ":" in iri and not iri.startswith("file:"))
    return Pairs(*(np.array([graph.node(iri) for iri in iris], np.int64) for graph in (left, right)))
