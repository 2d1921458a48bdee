"""Evidence against links that would contradict either ontology's axioms, given the other links."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from autoalign.core import vocabulary
from autoalign.core.arrays import Floats, row_sizes
from autoalign.core.cosines import cosines
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.entities.entities import Entities
from autoalign.entities.hierarchy import edges_of
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import BuiltInEvidence


class HierarchyConflicts(BuiltInEvidence):
    name, weight = "hierarchy", -8.0
    description = "Evidence against: with the other links, this one would invert a hierarchy or join disjoint classes."

    @staticmethod
    def applies(materials: Materials) -> bool:
        return any(side.above.nnz or any(classes.nnz for classes in side.outside) for side in materials.hierarchies)

    def __init__(self, materials: Materials) -> None:
        self._source, self._target = materials.hierarchies
        self._below = csr_array(self._source.above.T), csr_array(self._target.above.T)
        source, target = materials.source.graph, materials.target.graph
        nodes = [(source.node(pair.source), target.node(pair.target)) for pair in materials.type_pairs]
        aligned = np.array(nodes, np.int64).reshape(-1, 2)
        self._aligned_types = Pairs(*aligned[(aligned >= 0).all(axis=1)].T)
        self.update(Posteriors())

    def update(self, posteriors: Posteriors) -> bool:
        """Pairs of matrices, each nodes by links, such that a link in both of a pair's rows contradicts it."""
        links = Pairs.union(posteriors.links, self._aligned_types)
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


class Signatures(BuiltInEvidence):
    name, weight = "signatures", -18.0
    description = "Evidence against: two properties have domains or ranges that are not linked."

    @staticmethod
    def applies(materials: Materials) -> bool:
        return bool(materials.source.is_property.any() and materials.target.is_property.any())

    def __init__(self, materials: Materials) -> None:
        source, target = materials.source, materials.target
        self._above = [hierarchy.above for hierarchy in materials.hierarchies]
        self._classes = [
            (_classes(source, predicate), _classes(target, predicate))
            for predicate in (vocabulary.DOMAIN, vocabulary.RANGE)
        ]
        self.update(Posteriors())

    def update(self, posteriors: Posteriors) -> bool:
        """A class that is linked to a broader or narrower one than the other's agrees by half."""
        above_source, above_target = self._above
        links = posteriors.links
        linked = csr_array((np.ones(len(links)), links.ends), (above_source.shape[0], above_target.shape[0]))
        self._reached = []
        for classes, _ in self._classes:
            same = classes @ linked
            related = classes @ above_source @ linked + same @ above_target.T
            self._reached.append(csr_array(same.maximum(related.sign() / 2)))
        return True

    def score(self, pairs: Pairs) -> Floats:
        """The share of the domains, or of the ranges if that is higher, that have no counterpart."""
        unmatched = np.zeros(len(pairs))
        for (left, right), reached in zip(self._classes, self._reached, strict=True):
            counts = row_sizes(left, pairs.source), row_sizes(right, pairs.target)
            matched = np.nan_to_num(cosines(reached, right, *pairs.ends)) / np.maximum(*counts).clip(min=1)
            unmatched = np.maximum(unmatched, np.where(np.minimum(*counts) > 0, 1 - matched, 0))
        return unmatched


def _classes(side: Entities, predicate: str) -> csr_array:
    """Datatypes and the classes of standard vocabularies are never linked, and are left out."""
    return csr_array(edges_of(side, [predicate]) @ diags_array(side.linkable.astype(np.float32)))
