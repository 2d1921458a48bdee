"""Evidence against: the more telling of two entities' aligned types differ, as those of links seldom do."""

import numpy as np

from autoalign.comparing.materials import Materials
from autoalign.comparing.protocol import Evidence
from autoalign.comparing.rates import shares
from autoalign.comparing.stated_types import StatedTypes
from autoalign.core.arrays import Floats, Mask
from autoalign.core.pairs import Beliefs, Pairs

_BELIEF = np.array([4.0, 0.1])  # how many links without and with a clash are assumed before any is seen
_MOST_COST = 10.0


def make(materials: Materials) -> "ClashEvidence | None":
    return ClashEvidence(materials) if materials.type_pairs else None


class ClashEvidence(Evidence):
    name, weight = "clashes", -_MOST_COST

    def __init__(self, materials: Materials) -> None:
        self._types = StatedTypes(materials.source, materials.target, materials.type_pairs)
        self.update(Beliefs())

    def score(self, pairs: Pairs) -> Floats:
        return self._clash(pairs) * self._cost / _MOST_COST

    def update(self, beliefs: Beliefs) -> bool:
        clashes = self._clash(beliefs.confident)
        # A lone link with a clash would only vouch for itself.
        counts = np.array([np.count_nonzero(~clashes), max(np.count_nonzero(clashes) - 1, 0)], float)
        without, with_clash = shares(counts, _BELIEF)
        self._cost = float(np.clip(np.log(without / with_clash), 0, _MOST_COST))
        return True

    def _clash(self, pairs: Pairs) -> Mask:
        return self._types.agreement(pairs) < 0.5
