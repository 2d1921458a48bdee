"""The words of an entity's neighbours, which help before any neighbour is matched."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from autoalign.comparing.features import FeatureEvidence
from autoalign.comparing.materials import Materials
from autoalign.constants.amounts import ENOUGH
from autoalign.constants.worth import ALIKE_BY_CHANCE, HINT
from autoalign.core.arrays import Floats
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import tfidf, unit_rows
from autoalign.entities.entities import Entities

_MOST_GO_BETWEENS = 2


def make(materials: Materials) -> "ContextEvidence":
    return ContextEvidence(materials.source, materials.target, materials.words)


class ContextEvidence(FeatureEvidence):
    name, weight, neutral = "context", HINT, ALIKE_BY_CHANCE
    structural = spelled = True

    def __init__(self, source: Entities, target: Entities, words: list[csr_array]) -> None:
        self._vectors = tuple(map(_around, (source, target), tfidf(*words)))
        self._is_alone = source.degrees == 0, target.degrees == 0

    def score(self, pairs: Pairs) -> Floats:
        """A node's own words are in its vector only to meet the other's neighbours."""
        return np.where(self._is_alone[0][pairs.source] & self._is_alone[1][pairs.target], np.nan, super().score(pairs))


def _around(side: Entities, words: csr_array) -> csr_array:
    adjacent = side.adjacent
    degree = np.diff(adjacent.indptr)
    telling = unit_rows(adjacent @ diags_array((1 / np.log(2 + degree)).astype(np.float32)))
    # A node with no words, such as an event or a statement, passes on those of its own neighbours.
    is_go_between = (np.diff(words.indptr) == 0) & (degree <= ENOUGH)
    through, reach = diags_array(is_go_between.astype(np.float32)) @ telling, words
    for _ in range(_MOST_GO_BETWEENS):
        reach = words + unit_rows(through @ reach)
    return unit_rows(telling @ reach + words)
