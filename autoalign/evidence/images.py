"""Evidence from pictures."""

from autoalign.core.arrays import Floats, Ints
from autoalign.core.dense import paired
from autoalign.core.pairs import Pairs
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import BuiltInEvidence
from autoalign.evidence.similarity import best_pair, items_of, search_dense


class Images(BuiltInEvidence):
    """The squared cosine of the best pair of pictures: those of two things of one sort are already fairly alike."""

    name, weight, neutral = "images", 12.0, 0.07
    description = "How alike two entities' pictures look."

    @staticmethod
    def applies(materials: Materials) -> bool:
        return bool(materials.pictures)

    def __init__(self, materials: Materials) -> None:
        self._source, self._target = materials.pictures

    def score(self, pairs: Pairs) -> Floats:
        return best_pair(self._source.starts, self._target.starts, pairs, self._compare)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        source, target = self._source, self._target
        left, right = items_of(source.starts, sources), items_of(target.starts, targets)
        found = search_dense(source.vectors, target.vectors, left, right)
        return Pairs(source.owner[found.source], target.owner[found.target])

    def _compare(self, left: Ints, right: Ints) -> Floats:
        return paired(self._source.vectors, self._target.vectors, left, right).clip(0, 1) ** 2
