"""Names compared by a phonetic code: "ke li si bao luo" is "Chris Paul"."""

import re

import numpy as np
from scipy.sparse import csr_array, hstack

from autoalign.core.arrays import Floats
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import ngrams
from autoalign.entities.names import Names, in_other_tongues
from autoalign.evidence.materials import Materials
from autoalign.evidence.names.languages import languages_differ
from autoalign.evidence.names.spelling import BestNameEvidence

_RESPELLINGS = (("ph", "f"), (r"ng\b", "n"), ("[cstz]h|ts|c(?=[eiy])|x(?=[iu])|q(?=i)", "s"))
# Sounds that transcriptions mix up become one.
_MERGERS = str.maketrans("bdgcqvwrzjxeyo", "ptkkkfflsssiiu", " h")
_NO_VOWELS = str.maketrans("", "", "aiu")


class Sounds(BestNameEvidence):
    name, weight, neutral = "sounds", 3.0, 0.1
    description = "How alike names in different scripts or languages sound."

    @staticmethod
    def applies(materials: Materials) -> bool:
        return languages_differ(*materials.names)

    def __init__(self, materials: Materials) -> None:
        self._names = materials.names
        self._vectors = materials.name_vectors(_sound_features)

    def score(self, pairs: Pairs) -> Floats:
        return np.where(in_other_tongues(*self._names, pairs.source, pairs.target), super().score(pairs), np.nan)


def _sound_features(names: Names) -> csr_array:
    text = "\n".join(names.short)
    for pattern, sound in _RESPELLINGS:
        text = re.sub(pattern, sound, text)
    text = text.translate(_MERGERS)
    forms = (re.sub(r"([a-z])\1+", r"\1", form).split("\n") for form in (text, text.translate(_NO_VOWELS)))
    return csr_array(hstack([ngrams(form, n) for form in forms for n in (2, 3)]))
