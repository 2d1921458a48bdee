"""The common shape of evidence that compares dense vectors."""

import numpy as np
import torch
from torch import Tensor

from autoalign.arrays import Floats, Ints
from autoalign.evidence.features import CANDIDATES
from autoalign.evidence.protocol import Evidence, Pairs
from autoalign.graph.entities import Entities
from autoalign.vectors.dense import nearest, paired


class VectorEvidence(Evidence):
    """The cosine of unit vectors, one for each node. A node that has none has a row of zeros."""

    _vectors: tuple[Tensor, ...] = ()  # the source's and the target's, once there are any

    def score(self, pairs: Pairs) -> Floats:
        if not self._vectors:
            return np.full(len(pairs), np.nan)
        cosines = paired(self._vectors[0], self._vectors[1], pairs.source, pairs.target)
        return np.where(cosines == 0, np.nan, cosines.clip(0, 1))

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        if not self._vectors:
            return Pairs()
        source, target = self._vectors
        held = [vectors.any(1).cpu().numpy() for vectors in self._vectors]
        return nearest_both_ways(source, target, sources[held[0][sources]], targets[held[1][targets]])


class NameVectorEvidence(VectorEvidence):
    """It counts only as far as two names are spelled differently, or equal names would count twice."""

    spelled = True

    def __init__(self, source: Entities, target: Entities, spelling: Evidence, device: torch.device) -> None:
        self._names, self._spelling, self._device = (source.names, target.names), spelling, device

    def score(self, pairs: Pairs) -> Floats:
        scores = self._likeness(pairs)
        known = np.flatnonzero(~np.isnan(scores))
        scores[known] += (self.neutral - scores[known]) * np.nan_to_num(self._spelling.score(pairs[known]))
        return scores

    def _likeness(self, pairs: Pairs) -> Floats:
        return super().score(pairs)


def nearest_both_ways(source: Tensor, target: Tensor, sources: Ints, targets: Ints) -> Pairs:
    if not len(sources) or not len(targets):
        return Pairs()
    left, right = source[sources], target[targets]
    rows, columns, _ = nearest(left, right, CANDIDATES)
    back_columns, back_rows, _ = nearest(right, left, CANDIDATES)
    return Pairs(sources[np.append(rows, back_rows)], targets[np.append(columns, back_columns)])
