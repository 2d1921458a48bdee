"""The words that each node holds."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array, hstack

from autoalign.core.arrays import incidence
from autoalign.core.sparse import bags
from autoalign.entities.entities import Entities
from autoalign.entities.shared_iris import mentioned_iris


def word_features(source: Entities, target: Entities) -> list[csr_array]:
    common = mentioned_iris(source, target)
    sides = zip((source, target), held_tokens(source, target, _words), (common.source, common.target), strict=True)
    return [csr_array(hstack([words, side.adjacent[:, iris]])) for side, words, iris in sides]


def held_tokens(source: Entities, target: Entities, split: Callable[[str], list[str]]) -> list[csr_array]:
    tokens = bags(*(map(split, _texts(side)) for side in (source, target)))
    return [(_holders(side) @ bag).sign() for side, bag in zip((source, target), tokens, strict=True)]


def _texts(side: Entities) -> list[str]:
    return [" ".join(keys[:2]) for keys in side.value_keys] + side.names.folded


def _words(text: str) -> list[str]:
    return [word.lstrip("0") for word in text.split()]


def _holders(side: Entities) -> csr_array:
    """Which node holds which of the texts."""
    attributes, literals, names = side.graph.attributes, len(side.graph.values), side.names
    texts = np.concatenate([attributes[:, 2], literals + np.arange(len(names.text))])
    return incidence(np.concatenate([attributes[:, 0], names.owner]), texts, (side.size, literals + len(names.text)))
