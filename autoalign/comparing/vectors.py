"""The common shape of evidence that compares dense vectors."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from autoalign.comparing.items import best_pair
from autoalign.comparing.protocol import FittedEvidence
from autoalign.constants.limits import CANDIDATES, MOST_COMPARISONS
from autoalign.core.arrays import Floats, Ints
from autoalign.core.dense import EXACT_UP_TO, Vectors, nearest, paired
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import cosines
from autoalign.entities.entities import Entities


class VectorEvidence(FittedEvidence):
    """The cosine of unit vectors, one for each node. A node that has none has a row of zeros."""

    _vectors: tuple[Vectors, ...] = ()  # the source's and the target's, once there are any

    def score(self, pairs: Pairs) -> Floats:
        if not self._vectors:
            return np.full(len(pairs), np.nan)
        alike = paired(self._vectors[0], self._vectors[1], pairs.source, pairs.target)
        return np.where(alike == 0, np.nan, alike.clip(0, 1))

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        if not self._vectors:
            return Pairs()
        source, target = self._vectors
        held = [np.asarray(vectors.any(axis=1)) for vectors in self._vectors]
        return nearest_both_ways(source, target, sources[held[0][sources]], targets[held[1][targets]], MOST_COMPARISONS)


class NameVectorEvidence(VectorEvidence):
    """It counts only as far as two names are spelled differently, or equal names would count twice."""

    spelled = True

    def __init__(self, source: Entities, target: Entities, trigrams: tuple[csr_array, csr_array]) -> None:
        self._names, self._trigrams = (source.names, target.names), trigrams

    def score(self, pairs: Pairs) -> Floats:
        scores = self._likeness(pairs)
        known = np.flatnonzero(~np.isnan(scores))
        scores[known] += (self.neutral - scores[known]) * np.nan_to_num(self._spelled_alike(pairs[known])) ** 2
        return scores

    def _spelled_alike(self, pairs: Pairs) -> Floats:
        source, target = self._names
        return best_pair(source.starts, target.starts, pairs, partial(cosines, *self._trigrams))

    def _likeness(self, pairs: Pairs) -> Floats:
        return super().score(pairs)


def nearest_both_ways(
    source: Vectors, target: Vectors, sources: Ints, targets: Ints, exact_up_to: float = EXACT_UP_TO
) -> Pairs:
    left, right = source[sources], target[targets]
    rows, columns = nearest(left, right, CANDIDATES, exact_up_to=exact_up_to)
    back_columns, back_rows = nearest(right, left, CANDIDATES, exact_up_to=exact_up_to)
    return Pairs(sources[np.append(rows, back_rows)], targets[np.append(columns, back_columns)])
