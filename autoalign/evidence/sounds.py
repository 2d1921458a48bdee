"""How alike names in different scripts or languages sound: "ke li si bao luo" is "Chris Paul"."""

import re

import numpy as np
from scipy.sparse import csr_array, hstack

from autoalign.comparing.materials import Materials
from autoalign.comparing.names import BestNameEvidence, tongues_differ
from autoalign.constants.worth import ALIKE_BY_CHANCE, DECISIVE
from autoalign.core.arrays import Floats
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import ngrams, tfidf
from autoalign.entities.entities import Entities
from autoalign.entities.names import in_other_tongues

_RESPELLINGS = (("ph", "f"), (r"ng\b", "n"), ("[cstz]h|ts|c(?=[eiy])|x(?=[iu])|q(?=i)", "s"))
# Sounds that transcriptions mix up become one.
_MERGERS = str.maketrans("bdgcqvwrzjxeyo", "ptkkkfflsssiiu", " h")
_NO_VOWELS = str.maketrans("", "", "aiu")


def make(materials: Materials) -> "SoundEvidence | None":
    return (
        SoundEvidence(materials.source, materials.target)
        if tongues_differ(materials.source.names, materials.target.names)
        else None
    )


class SoundEvidence(BestNameEvidence):
    name, weight, neutral = "sounds", DECISIVE, ALIKE_BY_CHANCE

    def __init__(self, source: Entities, target: Entities) -> None:
        super().__init__(source, target, tfidf(*(_sound_features(side.names.short) for side in (source, target))))

    def score(self, pairs: Pairs) -> Floats:
        return np.where(in_other_tongues(*self._names, pairs.source, pairs.target), super().score(pairs), np.nan)


def _sound_features(folded: list[str]) -> csr_array:
    text = "\n".join(folded)
    for pattern, sound in _RESPELLINGS:
        text = re.sub(pattern, sound, text)
    text = text.translate(_MERGERS)
    forms = (re.sub(r"([a-z])\1+", r"\1", form).split("\n") for form in (text, text.translate(_NO_VOWELS)))
    return csr_array(hstack([ngrams(form, n) for form in forms for n in (2, 3)]))
