"""The words of an entity's names and values, and the IRIs that both graphs mention."""

from scipy.sparse import csr_array

from autoalign.comparing.features import FeatureEvidence, alike_both_ways
from autoalign.comparing.materials import Materials
from autoalign.comparing.words import held_tokens
from autoalign.constants.limits import LONGEST_SPELLING
from autoalign.constants.worth import HINT
from autoalign.core.arrays import Ints
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import tfidf
from autoalign.entities.entities import Entities


def make(materials: Materials) -> "WordEvidence":
    return WordEvidence(materials.source, materials.target, materials.words)


class WordEvidence(FeatureEvidence):
    name, weight = "words", HINT
    spelled = True

    def __init__(self, source: Entities, target: Entities, words: list[csr_array]) -> None:
        super().__init__(*words)
        self._wholes = tfidf(*held_tokens(source, target, _whole))

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        # A search passes over common words, yet a name or value made of them can be rare as a whole.
        return super().propose(sources, targets) + alike_both_ways(*self._wholes, sources, targets)


def _whole(text: str) -> list[str]:
    if len(text) > LONGEST_SPELLING:
        return [text]
    return [" ".join(sorted(text.split()))] if " " in text else []
