"""Names compared by the cosine of their TF-IDF trigrams."""

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Floats, Ints
from autoalign.core.cosines import cosines
from autoalign.core.pairs import Pairs
from autoalign.core.sides import on_each
from autoalign.core.sparse import ngrams
from autoalign.core.strings import containing, replaced
from autoalign.entities.names import Names
from autoalign.evidence.materials import Materials
from autoalign.evidence.names.differences import SMALL_WORDS
from autoalign.evidence.protocol import BuiltInEvidence
from autoalign.evidence.similarity import VectorEvidence, best_pair, items_of, search_sparse

_MOST_QUERIES_OF_A_REPEAT = 50_000


class BestNameEvidence(BuiltInEvidence):
    """A pair of entities scores as its best pair of names."""

    spelled = True
    _names: tuple[Names, Names]
    _vectors: tuple[csr_array, csr_array]  # a row for each name
    _repeats_a_search = False  # whether `ShortNames` finds nearly the same pairs; it then waits until nodes are fewer

    def score(self, pairs: Pairs) -> Floats:
        source, target = self._names
        return best_pair(source.starts, target.starts, pairs, self._compare)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        if self._repeats_a_search and len(sources) + len(targets) > _MOST_QUERIES_OF_A_REPEAT:
            return Pairs()
        source, target = self._names
        found = search_sparse(*self._vectors, items_of(source.starts, sources), items_of(target.starts, targets))
        return Pairs(source.owner[found.source], target.owner[found.target])

    def _compare(self, left: Ints, right: Ints) -> Floats:
        return cosines(*self._vectors, left, right)


class WholeNames(BestNameEvidence):
    name, weight, neutral = "names", 0.3, 0.2
    description = "How alike the best pair of two entities' names is spelled."
    _repeats_a_search = True

    def __init__(self, materials: Materials) -> None:
        self._names, self._vectors, self._spelled_alike = materials.names, materials.trigrams, materials.spelled_alike

    def score(self, pairs: Pairs) -> Floats:
        return self._spelled_alike(pairs)


class ShortNames(BestNameEvidence):
    name, weight, neutral = "short-names", 3.4, 0.2
    description = "How alike names are spelled without spaces, small words, or a qualifier that only one of them has."

    def __init__(self, materials: Materials) -> None:
        self._names, self._whole = materials.names, materials.trigrams
        self._vectors = materials.name_vectors(_squeezed_trigrams)
        self._has_comma = on_each(lambda names: containing(", ", names.text), self._names)

    def _compare(self, left: Ints, right: Ints) -> Floats:
        """What follows the comma in both "Smith, John" and "Smith, Mary" is no afterthought."""
        scores = super()._compare(left, right)
        both = self._has_comma[0][left] & self._has_comma[1][right]
        scores[both] = cosines(*self._whole, left[both], right[both])
        return scores


def _squeezed_trigrams(names: Names) -> csr_array:
    squeezed = replaced(rf"\b({'|'.join(SMALL_WORDS)})\b| ", "", names.short)
    return ngrams([letters or whole for letters, whole in zip(squeezed, names.short, strict=True)])


class NameVectorEvidence(VectorEvidence):
    """Dense vectors of names. They count only as far as two names are spelled differently, so nothing counts twice."""

    spelled = True

    def __init__(self, materials: Materials) -> None:
        self._names, self._spelled_alike = materials.names, materials.spelled_alike

    def score(self, pairs: Pairs) -> Floats:
        scores = self._likeness(pairs)
        if not self._vectors:
            return scores
        return scores + (self.neutral - scores) * np.nan_to_num(self._spelled_alike(pairs)) ** 2

    def _likeness(self, pairs: Pairs) -> Floats:
        return super().score(pairs)
