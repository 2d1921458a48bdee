"""How alike names in different scripts sound: "ke li si bao luo" is "Chris Paul"."""

import re

import numpy as np
from scipy.sparse import csr_array, hstack

from autoalign.arrays import Floats
from autoalign.evidence.names import BestNameEvidence, short_names
from autoalign.evidence.protocol import Pairs
from autoalign.graph.entities import Entities
from autoalign.graph.names import across_scripts
from autoalign.vectors.sparse import ngrams, tfidf

_RESPELLINGS = (("ph", "f"), (r"ng\b", "n"), ("[cstz]h|ts|c(?=[eiy])|x(?=[iu])|q(?=i)", "s"))
# Sounds that transcriptions mix up become one.
_MERGERS = str.maketrans("bdgcqvwrzjxeyo", "ptkkkfflsssiiu", " h")
_NO_VOWELS = str.maketrans("", "", "aiu")


class SoundEvidence(BestNameEvidence):
    name, weight, neutral = "sounds", 8.0, 0.1

    def __init__(self, source: Entities, target: Entities) -> None:
        self._names = source.names, target.names
        self._vectors = tfidf(*(_sound_features(short_names(names)) for names in self._names))

    def score(self, pairs: Pairs) -> Floats:
        return np.where(across_scripts(*self._names, pairs.source, pairs.target), super().score(pairs), np.nan)


def _sound_features(folded: list[str]) -> csr_array:
    text = "\n".join(folded)
    for pattern, sound in _RESPELLINGS:
        text = re.sub(pattern, sound, text)
    text = text.translate(_MERGERS)
    forms = (re.sub(r"([a-z])\1+", r"\1", form).split("\n") for form in (text, text.translate(_NO_VOWELS)))
    return csr_array(hstack([ngrams(form, n) for form in forms for n in (2, 3)]))
