"""Evidence from the words of an entity's neighbours, which help before any neighbour is matched."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from autoalign.core.arrays import Floats, Ints
from autoalign.core.cosines import cosines
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import tfidf, unit_rows
from autoalign.entities.entities import Entities
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import BuiltInEvidence
from autoalign.evidence.similarity import search_sparse

_MOST_GO_BETWEENS, _MOST_EDGES_OF_A_GO_BETWEEN = 2, 10


class Context(BuiltInEvidence):
    name, weight, neutral = "context", 2.1, 0.1
    description = "The words that two entities' neighbours have in common."
    structural = spelled = True

    @staticmethod
    def applies(materials: Materials) -> bool:
        return materials.has_edges

    def __init__(self, materials: Materials) -> None:
        source, target = materials.source, materials.target
        of_source, of_target = tfidf(*materials.records.words)
        self._vectors = _around(source, of_source), _around(target, of_target)
        self._is_alone = source.degrees == 0, target.degrees == 0

    def score(self, pairs: Pairs) -> Floats:
        """A node's own words are in its vector only to meet the other's neighbours."""
        are_alone = self._is_alone[0][pairs.source] & self._is_alone[1][pairs.target]
        return np.where(are_alone, np.nan, cosines(*self._vectors, *pairs.ends))

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        return search_sparse(*self._vectors, sources, targets)


def _around(side: Entities, words: csr_array) -> csr_array:
    adjacent = side.adjacent
    degree = np.diff(adjacent.indptr)
    telling = unit_rows(adjacent @ diags_array((1 / np.log(2 + degree)).astype(np.float32)))
    # A node with no words, such as an event or a statement, passes on those of its own neighbours.
    is_go_between = (np.diff(words.indptr) == 0) & (degree <= _MOST_EDGES_OF_A_GO_BETWEEN)
    through, reach = diags_array(is_go_between.astype(np.float32)) @ telling, words
    for _ in range(_MOST_GO_BETWEENS):
        reach = words + unit_rows(through @ reach)
    return unit_rows(telling @ reach + words)
