"""The cosine of the published method's entity vectors."""

import numpy as np
from torch import Tensor

from autoalign.arrays import Floats
from autoalign.evidence.protocol import Evidence, Pairs
from autoalign.vectors.dense import paired


class EmbeddingEvidence(Evidence):
    name, weight, neutral = "embedding", 2.0, 0.3

    def __init__(self, source: Tensor, target: Tensor) -> None:
        self._vectors = source, target

    def score(self, pairs: Pairs) -> Floats:
        cosines = paired(*self._vectors, pairs.source, pairs.target)
        return np.where(cosines == 0, np.nan, cosines.clip(0, 1))
