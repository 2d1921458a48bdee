"""Distances between the values of two fields: one class for each form of value.

The source's values and the target's are numbered in one run, so that two values of one input can be compared too.
"""

import re
from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from autoalign.core.arrays import Floats, Ints, Mask, fingerprints, incidence, matching
from autoalign.core.cosines import cosines
from autoalign.core.sparse import columns_in, ngrams, normalise, rarity_at, rarity_in, unit_rows
from autoalign.core.sparse_search import most_alike
from autoalign.entities.fields import Field, trigrams_of

_LETTERS_WITH_EDITS = 64  # edit distances take quadratic time, and typos matter in short values
SHORT_NUMBER = re.compile(r"([a-z]+ )?\d{1,3}")
_WORDS_OF_A_WHOLE = 1.8  # for each word of its part


class Distances(ABC):
    agrees_at_zero = False  # whether two values at a distance of 0 say the same

    def __init__(self, source: Field, target: Field) -> None:
        self.source, self.target = source, target

    def for_values(self, source: Field, target: Field) -> "Distances":
        """The same distances between other values. Tokens keep the IDF that they have here."""
        return type(self)(source, target)

    @abstractmethod
    def between(self, left: Ints, right: Ints) -> list[Floats]:
        """One array for each way in which two values can be close."""

    def agree(self, left: Ints, right: Ints) -> Mask:
        """Whether two values say the same, as far as that shows without their distance."""
        return np.zeros(len(left), bool)

    @abstractmethod
    def nearest(self, queries: Ints, among: Ints, count: int) -> tuple[Ints, Ints]:
        """Each query beside each of its nearest values."""


class TextDistances(Distances):
    def __init__(self, source: Field, target: Field) -> None:
        super().__init__(source, target)
        self._fields = [source] if source is target else [source, target]
        self._text = np.append(source.numbers, target.numbers + len(source.distinct_texts) * (source is not target))
        letters = [text.replace(" ", "") for field in self._fields for text in field.distinct_texts]
        self._spelling = fingerprints(letters)
        self._letters = np.array([text[:_LETTERS_WITH_EDITS].replace("-", "") for text in letters], object)
        self._rarity: Floats | None = None  # known once the trigrams are

    def for_values(self, source: Field, target: Field) -> Distances:
        other = type(self)(source, target)
        other._rarity = self._rarity
        return other

    def between(self, left: Ints, right: Ints) -> list[Floats]:
        alike = cosines(self._trigrams, self._trigrams, self._text[left], self._text[right])
        return [self._edits(left, right), 1 - np.nan_to_num(alike)]

    def agree(self, left: Ints, right: Ints) -> Mask:
        return self._spelling[self._text[left]] == self._spelling[self._text[right]]

    def nearest(self, queries: Ints, among: Ints, count: int) -> tuple[Ints, Ints]:
        rows, columns = most_alike(self._trigrams[self._text[queries]], self._trigrams[self._text[among]], count)
        return queries[rows], among[columns]

    def _edits(self, left: Ints, right: Ints) -> Floats:
        texts = (self._letters[self._text[values]].tolist() for values in (left, right))
        return cpdist(*texts, scorer=OSA.normalized_distance)

    @cached_property
    def _trigrams(self) -> csr_array:
        trigrams = trigrams_of([text for field in self._fields for text in field.distinct_texts])
        self._rarity = rarity_in((trigrams, self._text)) if self._rarity is None else self._rarity
        return normalise(trigrams, weights=self._rarity)


class FigureDistances(TextDistances):
    """Numbers and dates are close in their digits, as after a typo, or in their size."""

    def __init__(self, source: Field, target: Field) -> None:
        super().__init__(source, target)
        self._centre, self._margin = np.vstack([source.figures, target.figures]).T

    def between(self, left: Ints, right: Ints) -> list[Floats]:
        one, other = self._centre[left], self._centre[right]
        relative = np.abs(one - other) / (np.abs(one) + np.abs(other) + 1e-30)
        return [self._edits(left, right), np.nan_to_num(relative, nan=1)]

    def agree(self, left: Ints, right: Ints) -> Mask:
        """As far as the less precise of the two goes."""
        margin = np.maximum(self._margin[left], self._margin[right])
        return super().agree(left, right) | (np.abs(self._centre[left] - self._centre[right]) < margin)

    def nearest(self, queries: Ints, among: Ints, count: int) -> tuple[Ints, Ints]:
        return _nearest_points(np.nan_to_num(self._centre)[:, None], queries, among, count)


class PlaceDistances(Distances):
    """No two places agree: the same point is only the nearest of all."""

    def __init__(self, source: Field, target: Field) -> None:
        super().__init__(source, target)
        self._points = np.vstack([source.figures, target.figures])

    def between(self, left: Ints, right: Ints) -> list[Floats]:
        return [np.linalg.norm(self._points[left] - self._points[right], axis=1)]

    def nearest(self, queries: Ints, among: Ints, count: int) -> tuple[Ints, Ints]:
        return _nearest_points(self._points, queries, among, count)


class PartDistances(Distances):
    """One field is a part of the other, as a street is of an address: the share of it that the whole lacks."""

    agrees_at_zero = True
    _part: Field
    _weights: Floats
    _word_rarity: Floats

    def __init__(self, source: Field, target: Field, part_side: int, like: "PartDistances | None" = None) -> None:
        super().__init__(source, target)
        self.part_side = part_side
        self._part, self._whole = part, whole = (target, source) if part_side else (source, target)
        # A date or a code may stand in the whole with or without its punctuation.
        squeezed = ngrams(
            [text.replace(" ", "").replace("-", "")[:_LETTERS_WITH_EDITS] for text in part.distinct_texts]
        )
        if like:
            self._weights = like._weights
        else:
            self._weights = np.sqrt(rarity_in((part.trigrams, part.numbers), (whole.trigrams, whole.numbers)))
        self._shares = [unit_rows(trigrams, weights=self._weights).power(2) for trigrams in (part.trigrams, squeezed)]
        self._is_short_number = matching(SHORT_NUMBER.fullmatch, part.distinct_texts)
        # A word that most of the parts have, such as "flat" in a column of flats, says nothing.
        (words, vocabulary), (of_whole, whole_vocabulary) = part.words, whole.words
        self._word_rarity = (
            rarity_at(like._word_rarity, columns_in(like._part.words[1], vocabulary))
            if like
            else rarity_in((words, part.numbers))
        )
        self._word_shares = unit_rows(words, weights=self._word_rarity).power(2)
        columns = columns_in(whole_vocabulary, vocabulary)
        shared = np.flatnonzero(columns >= 0)
        self._words_of_whole = of_whole @ incidence(columns[shared], shared, (len(whole_vocabulary), len(vocabulary)))
        self._words_of_whole.sort_indices()

    def for_values(self, source: Field, target: Field) -> Distances:
        return PartDistances(source, target, self.part_side, like=self)

    def between(self, left: Ints, right: Ints) -> list[Floats]:
        ends = left, right - self.source.size
        part, whole = self._part.numbers[ends[self.part_side]], self._whole.numbers[ends[1 - self.part_side]]
        found = np.fmax(*(cosines(shares, self._whole.trigrams, part, whole) for shares in self._shares))
        words_found = cosines(self._word_shares, self._words_of_whole, part, whole)
        found[self._is_short_number[part]] = 0  # 10 is no closer to 12 than to 9
        return [1 - np.nan_to_num(np.fmax(found, words_found)).round(2)]

    def nearest(self, queries: Ints, among: Ints, count: int) -> tuple[Ints, Ints]:
        """An input has only the part or only the whole, so it has no neighbours to show."""
        return queries[:0], among[:0]


def distances_of(source: Field, target: Field) -> Distances | None:
    """None where the two fields cannot be compared."""
    if (side := part_side(source, target)) is not None:
        return PartDistances(source, target, side)
    if source.form != target.form:
        return None
    return {"text": TextDistances, "figure": FigureDistances, "place": PlaceDistances}[source.form](source, target)


def part_side(source: Field, target: Field) -> int | None:
    """0 or 1 if that field's values could be parts of the other's, which is text with at least twice the words."""
    for side, (part, whole) in enumerate(((source, target), (target, source))):
        if whole.form == "text" and part.form != "place" and whole.mean_words >= _WORDS_OF_A_WHOLE * part.mean_words:
            return side
    return None


def _nearest_points(points: Floats, queries: Ints, among: Ints, count: int) -> tuple[Ints, Ints]:
    count = min(count, len(among))
    _, found = KDTree(points[among], balanced_tree=False).query(points[queries], count)
    return np.repeat(queries, count), among[found.ravel()]
