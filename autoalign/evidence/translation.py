"""Names turned into the other graph's spelling, by a ridge regression on the links so far."""

import numpy as np
from scipy.sparse import csr_array, hstack

from autoalign.comparing.materials import Materials
from autoalign.comparing.names import often_unlike, tokens
from autoalign.comparing.vectors import NameVectorEvidence
from autoalign.constants.evidence import RIDGE
from autoalign.constants.limits import DIMENSIONS_OF_SPELLINGS, FOLDS, LARGE_SAMPLE, SMALL_SAMPLE, STEPS, WORTH_REDOING
from autoalign.constants.worth import ALIKE_BY_CHANCE, DECISIVE
from autoalign.core.arrays import Floats, Ints
from autoalign.core.dense import unit_vectors
from autoalign.core.pairs import Beliefs
from autoalign.core.parallel import in_threads
from autoalign.core.sparse import bags, ngrams, rarity, unit_rows
from autoalign.entities.entities import Entities
from autoalign.entities.names import Names


def make(materials: Materials) -> "TranslationEvidence":
    return TranslationEvidence(materials.source, materials.target, materials.trigrams)


class TranslationEvidence(NameVectorEvidence):
    """It has no vectors unless linked names are often spelled quite differently."""

    name, weight, neutral = "translation", DECISIVE, ALIKE_BY_CHANCE

    def __init__(self, source: Entities, target: Entities, trigrams: tuple[csr_array, csr_array]) -> None:
        super().__init__(source, target, trigrams)
        self._sides: list[_Side] = []
        self._learned_from = 0

    def update(self, beliefs: Beliefs) -> bool:
        links = beliefs.confident
        if len(links) < max(SMALL_SAMPLE, WORTH_REDOING * self._learned_from):
            return False
        self._learned_from = len(links)
        if not self._sides and not often_unlike(*self._names, links):
            return False
        source, target = self._sides = self._sides or [_Side(names) for names in self._names]
        links = links[:: len(links) // LARGE_SAMPLE + 1]
        directions = (source, target, *links.ends), (target, source, *links.ends[::-1])
        forth, back = in_threads(lambda direction: _translate(*direction), directions)
        halves = (forth, source.spelling), (target.spelling, back)
        self._vectors = tuple(unit_vectors(np.hstack(both)) for both in halves)
        return True


class _Side:
    def __init__(self, names: Names) -> None:
        folded = names.best_of(names.folded)
        (words,) = bags(list(map(tokens, names.best_of(names.text), folded)))
        letters = csr_array(hstack([ngrams(folded, 2), ngrams(folded, 3)]))
        self.words, letters = (unit_rows(features, weights=rarity(features)) for features in (words, letters))
        projection = np.random.default_rng(0).standard_normal((letters.shape[1], DIMENSIONS_OF_SPELLINGS), np.float32)
        spelling = letters @ projection
        named = names.counts > 0
        spelling[named] -= spelling[named].mean(0)
        self.spelling = unit_vectors(spelling)


def _translate(side: _Side, into: _Side, linked: Ints, partners: Ints) -> Floats:
    """No name is translated by a model that has seen its own link, or every link would confirm itself."""
    translated = np.zeros(side.spelling.shape, np.float32)
    for fold in range(FOLDS):
        others = linked % FOLDS != fold
        model = _ridge(side.words[linked[others]], into.spelling[partners[others]])
        translated[fold::FOLDS] = side.words[fold::FOLDS] @ model
    return unit_vectors(translated)


def _ridge(inputs: csr_array, outputs: Floats) -> Floats:
    """A few conjugate gradient steps on the dual problem, for all outputs at once."""
    solution, residual, direction = np.zeros_like(outputs), outputs.copy(), outputs.copy()
    size = _column_products(residual, residual)
    for _ in range(STEPS):
        image = inputs @ (inputs.T @ direction) + RIDGE * direction
        step = size / _column_products(direction, image)
        solution += step * direction
        residual -= step * image
        before, size = size, _column_products(residual, residual)
        direction = residual + size / before * direction
    return inputs.T @ solution


def _column_products(left: Floats, right: Floats) -> Floats:
    return np.einsum("ij,ij->j", left, right) + np.float32(1e-12)
