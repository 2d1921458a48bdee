"""Shared facts that few others have. Several weak ones add up to a key."""

import numpy as np

from autoalign.comparing.materials import Materials
from autoalign.comparing.overlap import FactEvidence
from autoalign.constants.worth import SUPPORT
from autoalign.core.arrays import Floats
from autoalign.core.pairs import Pairs


def make(materials: Materials) -> "KeyEvidence":
    return KeyEvidence(materials.overlap)


class KeyEvidence(FactEvidence):
    name, weight = "keys", SUPPORT
    structural = True

    def score(self, pairs: Pairs) -> Floats:
        shared = self._overlap.shared(pairs)
        return np.sqrt(-np.expm1(-shared.total(shared.certainty * shared.agreement / shared.sharers)))
