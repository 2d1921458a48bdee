"""Facts that two entities share, through predicates that the linked entities show to be equivalent."""

import numpy as np

from autoalign.comparing.materials import Materials
from autoalign.comparing.overlap import FactEvidence
from autoalign.constants.worth import DECISIVE
from autoalign.core.arrays import Floats
from autoalign.core.pairs import Pairs


def make(materials: Materials) -> "RelationEvidence":
    return RelationEvidence(materials.overlap)


class RelationEvidence(FactEvidence):
    """How unlikely it is to share these matched neighbours by chance."""

    name, weight = "relations", DECISIVE
    structural = True

    def score(self, pairs: Pairs) -> Floats:
        shared, population = self._overlap.shared(pairs), self._overlap.population
        counted = shared.certainty * (shared.is_value != self.structural)
        total = shared.total(counted * np.log1p(shared.agreement * population / shared.sharers))
        return total / (total + 2 * np.log(population + 1))
