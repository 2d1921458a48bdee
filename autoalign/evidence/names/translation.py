"""Names turned into the other graph's spelling, by a ridge regression on the links so far."""

import numpy as np
from scipy.sparse import csr_array, hstack

from autoalign.core.arrays import Floats, Ints, incidence, numbering
from autoalign.core.dense import unit_vectors
from autoalign.core.pairs import Posteriors
from autoalign.core.parallel import in_threads
from autoalign.core.sparse import ngrams, rarity, unit_rows
from autoalign.entities.names import Names
from autoalign.evidence.materials import Materials
from autoalign.evidence.names.languages import often_unlike
from autoalign.evidence.names.lexicon import name_tokens
from autoalign.evidence.names.spelling import NameVectorEvidence

_FEWEST_LINKS, _MOST_LINKS = 200, 20_000  # to learn from
_GROWTH_TO_RELEARN = 1.25
_DIMENSIONS = 192  # of the random projection of a name's n-grams
_FOLDS = 3
_RIDGE_PENALTY, _STEPS = 0.5, 6


class Translation(NameVectorEvidence):
    """It has no vectors unless linked names are often spelled quite differently."""

    name, weight, neutral = "translation", 3.0, 0.1
    description = "How well one name's spelling is predicted from the other name, by a regression on other links."

    def __init__(self, materials: Materials) -> None:
        super().__init__(materials)
        self._sides: list[_NameFeatures] = []
        self._learned_from = 0

    def update(self, posteriors: Posteriors) -> bool:
        links = posteriors.confident
        if len(links) < max(_FEWEST_LINKS, _GROWTH_TO_RELEARN * self._learned_from):
            return False
        self._learned_from = len(links)
        if not self._sides and not often_unlike(*self._names, links):
            return False
        source, target = self._sides = self._sides or [_NameFeatures(names) for names in self._names]
        links = links[:: len(links) // _MOST_LINKS + 1]
        directions = (source, target, *links.ends), (target, source, *links.ends[::-1])
        forth, back = in_threads(lambda direction: _translate(*direction), directions)
        halves = (forth, source.spelling), (target.spelling, back)
        self._vectors = tuple(unit_vectors(np.hstack(both)) for both in halves)
        return True


class _NameFeatures:
    def __init__(self, names: Names) -> None:
        folded = names.best_of(names.folded)
        named = np.flatnonzero(names.counts)
        best = incidence(named, names.starts[named], (len(folded), len(names.text)))
        words = best @ name_tokens(names, numbering())
        letters = csr_array(hstack([ngrams(folded, 2), ngrams(folded, 3)]))
        self.words, letters = (unit_rows(features, weights=rarity(features)) for features in (words, letters))
        projection = np.random.default_rng(0).standard_normal((letters.shape[1], _DIMENSIONS), np.float32)
        spelling = letters @ projection
        spelling[named] -= spelling[named].mean(0)
        self.spelling = unit_vectors(spelling)


def _translate(side: _NameFeatures, into: _NameFeatures, linked: Ints, partners: Ints) -> Floats:
    """No name is translated by a model that has seen its own link, or every link would confirm itself."""
    translated = np.zeros(side.spelling.shape, np.float32)
    for fold in range(_FOLDS):
        others = linked % _FOLDS != fold
        model = _ridge(side.words[linked[others]], into.spelling[partners[others]])
        translated[fold::_FOLDS] = side.words[fold::_FOLDS] @ model
    return unit_vectors(translated)


def _ridge(inputs: csr_array, outputs: Floats) -> Floats:
    """A few conjugate gradient steps on the dual problem, for all outputs at once."""
    solution, residual, direction = np.zeros_like(outputs), outputs.copy(), outputs.copy()
    size = _column_products(residual, residual)
    for _ in range(_STEPS):
        image = inputs @ (inputs.T @ direction) + _RIDGE_PENALTY * direction
        step = size / _column_products(direction, image)
        solution += step * direction
        residual -= step * image
        before, size = size, _column_products(residual, residual)
        direction = residual + size / before * direction
    return inputs.T @ solution


def _column_products(left: Floats, right: Floats) -> Floats:
    return np.einsum("ij,ij->j", left, right) + np.float32(1e-12)
