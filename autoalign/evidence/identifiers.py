"""An IRI that describes the entity in both graphs, or that either graph says is the same as it."""

import numpy as np

from autoalign.arrays import Floats, Ints, incidence, number, numbering
from autoalign.evidence.features import alike_both_ways
from autoalign.evidence.protocol import Evidence, Pairs
from autoalign.graph.entities import Entities
from autoalign.graph.vocabulary import EQUIVALENCES
from autoalign.vectors.sparse import cosines


class IdentifierEvidence(Evidence):
    name, weight = "identifiers", 14.0

    def __init__(self, source: Entities, target: Entities) -> None:
        table, shared = numbering(), shared_iris(source, target)
        found = []
        for side, common in ((source, shared.source), (target, shared.target)):
            stated = side.graph.edges[side.graph.using(side.graph.edges, EQUIVALENCES)]
            stated = stated[stated[:, 2] < side.graph.iri_count]
            iris = (side.graph.nodes[node] for node in np.concatenate([common, stated[:, 2]]).tolist())
            found.append((np.concatenate([common, stated[:, 0]]), number(iris, table), side.size))
        self._source, self._target = (incidence(nodes, iris, (size, len(table))) for nodes, iris, size in found)

    def score(self, pairs: Pairs) -> Floats:
        return np.where(cosines(self._source, self._target, pairs.source, pairs.target) > 0, 1, np.nan)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        return alike_both_ways(self._source, self._target, sources, targets)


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
