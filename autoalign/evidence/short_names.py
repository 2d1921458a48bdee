"""How alike names are spelled without spaces, small words, or a qualifier that only one of them has."""

import numpy as np
from scipy.sparse import csr_array

from autoalign.comparing.differences import SMALL_WORDS
from autoalign.comparing.materials import Materials
from autoalign.comparing.names import BestNameEvidence
from autoalign.constants.worth import LIKENESS, SPELLED_ALIKE_BY_CHANCE
from autoalign.core.arrays import Floats, Ints
from autoalign.core.sparse import cosines, ngrams, tfidf
from autoalign.entities.entities import Entities


def make(materials: Materials) -> "ShortNameEvidence":
    return ShortNameEvidence(materials.source, materials.target, materials.trigrams)


class ShortNameEvidence(BestNameEvidence):
    name, weight, neutral = "short-names", LIKENESS, SPELLED_ALIKE_BY_CHANCE

    def __init__(self, source: Entities, target: Entities, trigrams: tuple[csr_array, csr_array]) -> None:
        super().__init__(
            source, target, tfidf(*(ngrams(list(map(_squeezed, side.names.short))) for side in (source, target)))
        )
        self._whole = trigrams
        self._has_comma = [np.array([", " in text for text in names.text], bool) for names in self._names]

    def _compare(self, left: Ints, right: Ints) -> Floats:
        """What follows the comma in both "Smith, John" and "Smith, Mary" is no afterthought."""
        scores = super()._compare(left, right)
        both = self._has_comma[0][left] & self._has_comma[1][right]
        scores[both] = cosines(*self._whole, left[both], right[both])
        return scores


def _squeezed(folded: str) -> str:
    return "".join(word for word in folded.split() if word not in SMALL_WORDS) or folded
