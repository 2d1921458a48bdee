"""How rare the words are that two names share. Namesakes are common among short names of common words."""

import numpy as np

from autoalign.comparing.items import best_pair
from autoalign.comparing.materials import Materials
from autoalign.comparing.protocol import FittedEvidence
from autoalign.comparing.worth import LIKENESS, SPELLED_ALIKE_BY_CHANCE
from autoalign.core.arrays import Floats, Ints
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import bags, cosines, rarity, weigh
from autoalign.describing.names import Names


def make(materials: Materials) -> "RareWordEvidence":
    return RareWordEvidence(materials.source.names, materials.target.names)


class RareWordEvidence(FittedEvidence):
    name, weight, neutral = "rare-words", LIKENESS, SPELLED_ALIKE_BY_CHANCE
    spelled = True

    def __init__(self, source: Names, target: Names) -> None:
        self._starts = source.starts, target.starts
        words, self._target = bags(*([name.split() for name in names.folded] for names in (source, target)))
        self._source = weigh(words, rarity(words, self._target))
        self._one_of_a_kind = np.log(len(source.text) + len(target.text) + 2)

    def score(self, pairs: Pairs) -> Floats:
        return best_pair(*self._starts, pairs, self._compare)

    def _compare(self, left: Ints, right: Ints) -> Floats:
        shared = cosines(self._source, self._target, left, right)
        return shared / (shared + 2 * self._one_of_a_kind)
