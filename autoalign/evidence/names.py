"""How alike the best pair of two entities' names is spelled."""

from autoalign.comparing.materials import Materials
from autoalign.comparing.names import BestNameEvidence
from autoalign.constants.worth import LIKENESS, SPELLED_ALIKE_BY_CHANCE


def make(materials: Materials) -> "NameEvidence":
    return NameEvidence(materials.source, materials.target, materials.trigrams)


class NameEvidence(BestNameEvidence):
    name, weight, neutral = "names", LIKENESS, SPELLED_ALIKE_BY_CHANCE
