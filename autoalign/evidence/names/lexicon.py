"""Names compared word by word, with translations and synonyms learned from the links so far."""

import re

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from autoalign.core.arrays import Floats, Ints, incidence, numbering, rank_within, row_numbers, take
from autoalign.core.cosines import cosines
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.core.sides import on_each
from autoalign.core.sparse import bags, frequencies, unit_rows
from autoalign.core.strings import containing
from autoalign.core.tokenised import Tokenised
from autoalign.entities.names import Names
from autoalign.evidence.materials import Materials
from autoalign.evidence.names.languages import languages_differ
from autoalign.evidence.names.spelling import BestNameEvidence

_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_LETTERS_OF_A_STEM = 4
_GROWTH_TO_RELEARN = 1.25  # of the number of links
_LEAST_STRENGTH = 0.1  # the cosine of two words' occurrences on links
_BEST_RANK, _WORST_RANK = 1, 3  # a translation is among the first two of one word, and the first four of the other


class Lexicon(BestNameEvidence):
    """The score is the product of the shares of each name that the other one covers."""

    name, weight, neutral = "lexicon", 1.8, 0.15
    description = "Names compared word by word, with translations and synonyms learned from the links."

    def __init__(self, materials: Materials) -> None:
        self._names, self._repeats_a_search = materials.names, not languages_differ(*materials.names)
        self._words, self._rarity = materials.name_bags(name_tokens, numbering())
        self._weighted = on_each(lambda words: unit_rows(words, weights=self._rarity), self._words)
        self._mass = on_each(lambda weighted: weighted.power(2), self._weighted)
        self._learn(Pairs())

    def update(self, posteriors: Posteriors) -> bool:
        if is_due := len(posteriors.confident) > _GROWTH_TO_RELEARN * self._learned_from:
            self._learn(posteriors.confident)
        return is_due

    def _compare(self, left: Ints, right: Ints) -> Floats:
        scores = cosines(self._mass[0], self._covered[1], left, right)
        some = np.flatnonzero(scores > 0)
        scores[some] *= cosines(self._covered[0], self._mass[1], left[some], right[some])
        return scores

    def _learn(self, links: Pairs) -> None:
        self._learned_from = len(links)
        self._covered = self._words
        if len(links) or any(names.counts.max(initial=0) > 1 for names in self._names):
            table = _translations(*self._equivalent_names(links))
            self._covered = [csr_array(self._words[0] @ table), csr_array(self._words[1] @ table.T)]
            for covered in self._covered:
                covered.data.clip(max=1, out=covered.data)
                covered.sort_indices()
        self._vectors = unit_rows(self._covered[0], weights=self._rarity), self._weighted[1]

    def _equivalent_names(self, links: Pairs) -> tuple[csr_array, csr_array]:
        """Side by side, the words of the links' names, and of each entity's synonyms in both directions."""
        source, target = self._names
        links = links[(source.counts[links.source] > 0) & (target.counts[links.target] > 0)]
        linked = self._words[0][source.starts[links.source]], self._words[1][target.starts[links.target]]
        first, other = _synonyms(self._names, self._words)
        return vstack([linked[0], first, other]), vstack([linked[1], other, first])


def name_tokens(names: Names, vocabulary: dict[str, int]) -> csr_array:
    """The stems of each name's words. In scripts without spaces, also its characters and their bigrams."""
    stems = Tokenised(names.folded).bags(_stem, vocabulary=vocabulary)
    unspaced = np.flatnonzero(containing(_UNSPACED.pattern, names.text))
    if not len(unspaced):
        return stems
    (characters,) = bags(map(_characters, take(names.text, unspaced)), vocabulary=vocabulary)
    stems.resize(len(names.text), len(vocabulary))
    return stems + incidence(unspaced[row_numbers(characters)], characters.indices, stems.shape)


def _stem(word: str) -> list[str]:
    return [word[:_LETTERS_OF_A_STEM] if word.isalpha() else word]


def _characters(text: str) -> list[str]:
    runs = _UNSPACED.findall(text)
    return [run[at : at + size] for run in runs for size in (1, 2) for at in range(len(run) - size + 1)]


def _synonyms(sides: tuple[Names, Names], words: list[csr_array]) -> tuple[csr_array, csr_array]:
    """The words of each entity's first name, beside those of each of its other names."""
    first, other = [], []
    for names, of_names in zip(sides, words, strict=True):
        later = np.flatnonzero(np.arange(len(names.text)) != names.starts[names.owner])
        first.append(of_names[names.starts[names.owner[later]]])
        other.append(of_names[later])
    return vstack(first), vstack(other)


def _translations(left: csr_array, right: csr_array) -> csr_array:
    """Each word stands for itself, and for the few that keep taking its place in linked names."""
    both = left.multiply(right)
    left, right = csr_array(left - both), csr_array(right - both)
    together = (left.T @ right).tocoo()
    strength = (together.data - 1) / np.sqrt(frequencies(left)[together.row] * frequencies(right)[together.col])
    rows, columns, strength = (part[strength > _LEAST_STRENGTH] for part in (together.row, together.col, strength))
    ranks = np.sort([rank_within(rows, strength), rank_within(columns, strength)], axis=0)
    kept = (ranks[0] <= _BEST_RANK) & (ranks[1] <= _WORST_RANK)
    learned = csr_array((np.sqrt(strength[kept]).astype(np.float32), (rows[kept], columns[kept])), together.shape)
    return learned + eye_array(together.shape[0], dtype=np.float32, format="csr")
