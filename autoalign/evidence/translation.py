"""Names turned into the other graph's spelling, by a ridge regression on the links so far."""

import numpy as np
from scipy.sparse import csr_array, hstack

from autoalign.comparing.materials import Materials
from autoalign.comparing.names import often_unlike, tokens
from autoalign.comparing.vectors import NameVectorEvidence
from autoalign.comparing.worth import ALIKE_BY_CHANCE, STRONG
from autoalign.core.arrays import Floats, Ints
from autoalign.core.dense import unit_vectors
from autoalign.core.pairs import Beliefs
from autoalign.core.sparse import bags, ngrams, rarity, unit_rows, weigh
from autoalign.describing.entities import Entities
from autoalign.describing.names import Names

_DIMENSIONS, _FOLDS, _STEPS, _RIDGE = 192, 3, 6, 0.5
_ENOUGH_LINKS, _MOST_LINKS = 300, 50_000
_GROWTH = 1.3  # of the links, after which it learns anew


def make(materials: Materials) -> "TranslationEvidence":
    return TranslationEvidence(materials.source, materials.target, materials.trigrams)


class TranslationEvidence(NameVectorEvidence):
    """It has no vectors unless linked names are often spelled quite differently."""

    name, weight, neutral = "translation", STRONG, ALIKE_BY_CHANCE

    def __init__(self, source: Entities, target: Entities, trigrams: tuple[csr_array, csr_array]) -> None:
        super().__init__(source, target, trigrams)
        self._sides: list[_Side] = []
        self._learned_from = 0

    def update(self, beliefs: Beliefs) -> bool:
        links = beliefs.confident
        if len(links) < max(_ENOUGH_LINKS, _GROWTH * self._learned_from):
            return False
        self._learned_from = len(links)
        if not self._sides and not often_unlike(*self._names, links):
            return False
        source, target = self._sides = self._sides or [_Side(names) for names in self._names]
        links = links[:: len(links) // _MOST_LINKS + 1]
        forth = source.translate(links.source, target.spelling[links.target])
        back = target.translate(links.target, source.spelling[links.source])
        halves = (forth, source.spelling), (target.spelling, back)
        self._vectors = tuple(unit_vectors(np.hstack(both)) for both in halves)
        return True


class _Side:
    def __init__(self, names: Names) -> None:
        folded = names.best_of(names.folded)
        (words,) = bags(list(map(tokens, names.best_of(names.text), folded)))
        letters = csr_array(hstack([ngrams(folded, 2), ngrams(folded, 3)]))
        self.words, letters = (unit_rows(weigh(features, rarity(features))) for features in (words, letters))
        spelling = letters @ np.random.default_rng(0).standard_normal((letters.shape[1], _DIMENSIONS), np.float32)
        named = names.counts > 0
        spelling[named] -= spelling[named].mean(0)
        self.spelling = unit_vectors(spelling)

    def translate(self, linked: Ints, wanted: Floats) -> Floats:
        """No name is translated by a model that has seen its own link, or every link would confirm itself."""
        translated = np.zeros(self.spelling.shape, np.float32)
        for fold in range(_FOLDS):
            others = linked % _FOLDS != fold
            translated[fold::_FOLDS] = self.words[fold::_FOLDS] @ _ridge(self.words[linked[others]], wanted[others])
        return unit_vectors(translated)


def _ridge(inputs: csr_array, outputs: Floats) -> Floats:
    """A few conjugate gradient steps on the dual problem, for all outputs at once."""
    solution, residual, direction = np.zeros_like(outputs), outputs, outputs
    for _ in range(_STEPS):
        image = inputs @ (inputs.T @ direction) + _RIDGE * direction
        size = (residual**2).sum(0) + 1e-12
        step = size / ((direction * image).sum(0) + 1e-12)
        solution, residual = solution + step * direction, residual - step * image
        direction = residual + (residual**2).sum(0) / size * direction
    return inputs.T @ solution
