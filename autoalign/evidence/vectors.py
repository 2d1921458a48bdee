"""The common shape of evidence that compares dense vectors."""

import numpy as np
from torch import Tensor

from autoalign.arrays import Floats, Ints
from autoalign.evidence.features import CANDIDATES
from autoalign.evidence.protocol import Evidence, Pairs
from autoalign.vectors.dense import nearest, paired


class VectorEvidence(Evidence):
    """The cosine of unit vectors, one for each node. A node that has none has a row of zeros."""

    def __init__(self, source: Tensor, target: Tensor) -> None:
        self._vectors = source, target

    def score(self, pairs: Pairs) -> Floats:
        cosines = paired(*self._vectors, pairs.source, pairs.target)
        return np.where(cosines == 0, np.nan, cosines.clip(0, 1))

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        source, target = self._vectors
        sources, targets = sources[_held(source)[sources]], targets[_held(target)[targets]]
        left, right = source[sources], target[targets]
        rows, columns, _ = nearest(left, right, CANDIDATES)
        back_columns, back_rows, _ = nearest(right, left, CANDIDATES)
        return Pairs(sources[np.append(rows, back_rows)], targets[np.append(columns, back_columns)])


def _held(vectors: Tensor) -> Ints:
    return vectors.any(1).cpu().numpy()
