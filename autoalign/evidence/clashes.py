"""Evidence against: the more telling of two entities' aligned types differ, as those of links seldom do."""

import numpy as np

from autoalign.comparing.materials import Materials
from autoalign.comparing.protocol import Evidence
from autoalign.comparing.rates import shares
from autoalign.comparing.stated_types import StatedTypes
from autoalign.constants.amounts import A_FEW, COMMON
from autoalign.constants.evidence import MOST_COST_OF_A_CLASH
from autoalign.core.arrays import Floats, Mask
from autoalign.core.pairs import Beliefs, Pairs

_BELIEF = np.array([A_FEW, COMMON])  # how many links without and with a clash are assumed before any is seen


def make(materials: Materials) -> "ClashEvidence | None":
    return ClashEvidence(materials.stated_types) if materials.type_pairs else None


class ClashEvidence(Evidence):
    name, weight = "clashes", -MOST_COST_OF_A_CLASH

    def __init__(self, types: StatedTypes) -> None:
        self._types = types
        self.update(Beliefs())

    def score(self, pairs: Pairs) -> Floats:
        return self._clash(pairs) * self._cost / MOST_COST_OF_A_CLASH

    def update(self, beliefs: Beliefs) -> bool:
        clashes = self._clash(beliefs.confident)
        # A lone link with a clash would only vouch for itself.
        counts = np.array([np.count_nonzero(~clashes), max(np.count_nonzero(clashes) - 1, 0)], float)
        without, with_clash = shares(counts, _BELIEF)
        self._cost = float(np.clip(np.log(without / with_clash), 0, MOST_COST_OF_A_CLASH))
        return True

    def _clash(self, pairs: Pairs) -> Mask:
        return self._types.agreement(pairs) < 0.5
