"""How alike two entities' pictures look."""

from autoalign.comparing.items import best_pair, items_of
from autoalign.comparing.materials import Materials
from autoalign.comparing.protocol import FittedEvidence
from autoalign.comparing.vectors import nearest_both_ways
from autoalign.constants.worth import ALIKE_TO_A_MODEL, BY_A_MODEL
from autoalign.core.arrays import Floats, Ints
from autoalign.core.dense import paired
from autoalign.core.pairs import Pairs
from autoalign.entities.pictures import Pictures


def make(materials: Materials) -> "ImageEvidence | None":
    return ImageEvidence(*materials.pictures) if materials.pictures else None


class ImageEvidence(FittedEvidence):
    """A pair of entities scores as its best pair of pictures."""

    name, weight, neutral = "images", BY_A_MODEL, ALIKE_TO_A_MODEL

    def __init__(self, source: Pictures, target: Pictures) -> None:
        self._source, self._target = source, target

    def score(self, pairs: Pairs) -> Floats:
        return best_pair(self._source.starts, self._target.starts, pairs, self._compare)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        source, target = self._source, self._target
        left, right = items_of(source.starts, sources), items_of(target.starts, targets)
        found = nearest_both_ways(source.vectors, target.vectors, left, right)
        return Pairs(source.owner[found.source], target.owner[found.target])

    def _compare(self, left: Ints, right: Ints) -> Floats:
        # Squared, because pictures of two things of one sort are already fairly alike.
        return paired(self._source.vectors, self._target.vectors, left, right).clip(0, 1) ** 2
