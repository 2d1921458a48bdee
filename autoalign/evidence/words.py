"""The words of an entity's names and values, and the IRIs that both graphs mention."""

import numpy as np
from scipy.sparse import csr_array, hstack

from autoalign.arrays import incidence
from autoalign.evidence.features import FeatureEvidence
from autoalign.evidence.identifiers import mentioned_iris
from autoalign.graph.entities import Entities
from autoalign.vectors.sparse import bags


class WordEvidence(FeatureEvidence):
    name, weight, neutral = "words", 2.5, 0.0
    spelled = True


def word_features(source: Entities, target: Entities) -> list[csr_array]:
    sides = source, target
    words = bags(*([_words(text) for text in _texts(side)] for side in sides))
    common = mentioned_iris(source, target)
    return [
        csr_array(hstack([(_holders(side) @ bag).sign(), side.adjacent[:, iris]]))
        for side, bag, iris in zip(sides, words, (common.source, common.target), strict=True)
    ]


def _texts(side: Entities) -> list[str]:
    return [" ".join(keys[:2]) for keys in side.value_keys] + side.names.folded


def _words(text: str) -> list[str]:
    return [word.lstrip("0") for word in text.split()]


def _holders(side: Entities) -> csr_array:
    """Which node holds which of the texts."""
    attributes, literals, names = side.graph.attributes, len(side.graph.values), side.names
    texts = np.concatenate([attributes[:, 2], literals + np.arange(len(names.text))])
    return incidence(np.concatenate([attributes[:, 0], names.owner]), texts, (side.size, literals + len(names.text)))
