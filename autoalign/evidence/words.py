"""The words of an entity's names and values, and the IRIs that both graphs mention."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array, hstack

from autoalign.arrays import Ints, incidence
from autoalign.evidence.features import FeatureEvidence, alike_both_ways
from autoalign.evidence.identifiers import mentioned_iris
from autoalign.evidence.protocol import Pairs
from autoalign.graph.entities import Entities
from autoalign.vectors.sparse import bags, tfidf


class WordEvidence(FeatureEvidence):
    name, weight, neutral = "words", 2.5, 0.0
    spelled = True

    def __init__(self, source: Entities, target: Entities, words: list[csr_array]) -> None:
        super().__init__(*words)
        self._wholes = tfidf(*_held_tokens(source, target, _whole))

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        # A search passes over common words, yet a name or value made of them can be rare as a whole.
        return super().propose(sources, targets) + alike_both_ways(*self._wholes, sources, targets)


def word_features(source: Entities, target: Entities) -> list[csr_array]:
    common = mentioned_iris(source, target)
    sides = zip((source, target), _held_tokens(source, target, _words), (common.source, common.target), strict=True)
    return [csr_array(hstack([words, side.adjacent[:, iris]])) for side, words, iris in sides]


def _held_tokens(source: Entities, target: Entities, split: Callable[[str], list[str]]) -> list[csr_array]:
    tokens = bags(*(list(map(split, _texts(side))) for side in (source, target)))
    return [(_holders(side) @ bag).sign() for side, bag in zip((source, target), tokens, strict=True)]


def _texts(side: Entities) -> list[str]:
    return [" ".join(keys[:2]) for keys in side.value_keys] + side.names.folded


def _words(text: str) -> list[str]:
    return [word.lstrip("0") for word in text.split()]


def _whole(text: str) -> list[str]:
    return [" ".join(sorted(text.split()))] if " " in text else []


def _holders(side: Entities) -> csr_array:
    """Which node holds which of the texts."""
    attributes, literals, names = side.graph.attributes, len(side.graph.values), side.names
    texts = np.concatenate([attributes[:, 2], literals + np.arange(len(names.text))])
    return incidence(np.concatenate([attributes[:, 0], names.owner]), texts, (side.size, literals + len(names.text)))
