"""Evidence against: with the other links, this one would turn a hierarchy upside down or join disjoint classes."""

import numpy as np
from scipy.sparse import csr_array

from autoalign.comparing.materials import Materials
from autoalign.comparing.protocol import FittedEvidence
from autoalign.constants.worth import DECISIVE
from autoalign.core.arrays import Floats
from autoalign.core.pairs import Beliefs, Pairs
from autoalign.core.sparse import cosines
from autoalign.entities.hierarchy import Hierarchy


def make(materials: Materials) -> "HierarchyEvidence | None":
    source, target = materials.hierarchies
    if not any(side.above.nnz or any(classes.nnz for classes in side.outside) for side in (source, target)):
        return None
    aligned = np.array(
        [
            (materials.source.graph.node(pair.source), materials.target.graph.node(pair.target))
            for pair in materials.type_pairs
        ],
        np.int64,
    ).reshape(-1, 2)
    return HierarchyEvidence(source, target, Pairs(*aligned[(aligned >= 0).all(axis=1)].T))


class HierarchyEvidence(FittedEvidence):
    name, weight = "hierarchy", -DECISIVE

    def __init__(self, source: Hierarchy, target: Hierarchy, aligned_types: Pairs) -> None:
        self._source, self._target, self._aligned_types = source, target, aligned_types
        self._below = csr_array(source.above.T), csr_array(target.above.T)
        self.update(Beliefs())

    def update(self, beliefs: Beliefs) -> bool:
        """Pairs of matrices, each nodes by links, such that a link in both of a pair's rows contradicts it."""
        links = Pairs.union(beliefs.links, self._aligned_types)
        source, target = self._source, self._target
        clashes = [
            (source.above, self._below[1]),
            (self._below[0], target.above),
            *zip(source.within, target.outside, strict=True),
            *zip(source.outside, target.within, strict=True),
        ]
        self._clashes = [
            (left[:, links.source], right[:, links.target]) for left, right in clashes if left.nnz and right.nnz
        ]
        return True

    def score(self, pairs: Pairs) -> Floats:
        contradictions = np.zeros(len(pairs))
        for left, right in self._clashes:
            contradictions += np.nan_to_num(cosines(left, right, pairs.source, pairs.target))
        return contradictions / (contradictions + 0.5)
