"""Evidence against: two properties have domains or ranges that are not linked, as "name" of a town and of a ship."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from autoalign.comparing.materials import Materials
from autoalign.comparing.protocol import FittedEvidence
from autoalign.constants.worth import DECISIVE
from autoalign.core import vocabulary
from autoalign.core.arrays import Floats
from autoalign.core.pairs import Beliefs, Pairs
from autoalign.core.sparse import cosines, row_sizes
from autoalign.entities.entities import Entities
from autoalign.entities.hierarchy import Hierarchy, edges_of


def make(materials: Materials) -> "SignatureEvidence | None":
    source, target = materials.source, materials.target
    if not source.is_property.any() or not target.is_property.any():
        return None
    return SignatureEvidence(source, target, materials.hierarchies)


class SignatureEvidence(FittedEvidence):
    name, weight = "signatures", -DECISIVE

    def __init__(self, source: Entities, target: Entities, hierarchies: tuple[Hierarchy, Hierarchy]) -> None:
        self._above = [hierarchy.above for hierarchy in hierarchies]
        self._classes = [
            (_classes(source, predicate), _classes(target, predicate))
            for predicate in (vocabulary.DOMAIN, vocabulary.RANGE)
        ]
        self.update(Beliefs())

    def update(self, beliefs: Beliefs) -> bool:
        """A class that is linked to a broader or narrower one than the other's agrees by half."""
        above_source, above_target = self._above
        links = beliefs.links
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
