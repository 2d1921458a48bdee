"""An IRI that describes the entity in both graphs, or that either graph says is the same as it."""

import numpy as np

from autoalign.comparing.features import alike_both_ways
from autoalign.comparing.materials import Materials
from autoalign.comparing.protocol import Evidence
from autoalign.core.arrays import Floats, Ints, incidence, number, numbering
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import cosines
from autoalign.core.vocabulary import EQUIVALENCES
from autoalign.describing.entities import Entities
from autoalign.describing.shared_iris import shared_iris


def make(materials: Materials) -> "IdentifierEvidence":
    return IdentifierEvidence(materials.source, materials.target)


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
