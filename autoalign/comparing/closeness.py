"""How close two fields' values are, on one scale for text, numbers, dates and places.

The scale is surprise: minus the logarithm of the share of random pairs of values that are at least as close.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array

from autoalign.constants.amounts import A_FEW, ENOUGH
from autoalign.constants.limits import LONGEST_SPELLING
from autoalign.core.arrays import Floats, Ints, Mask, number, numbering
from autoalign.core.sparse import cosines, ngrams, tfidf
from autoalign.entities.fields import Field

Measure = Callable[[Ints, Ints], Floats]  # the distances between values of the source and of the target


class Closeness:
    def __init__(self, source: Field, target: Field, sample_size: int) -> None:
        self.source, self.target = source, target
        letters = [[text.replace(" ", "") for text in side.texts] for side in (source, target)]
        table = numbering()
        self._spelling_numbers = [number(texts, table) for texts in letters]
        self._spellings = [np.array([text[:LONGEST_SPELLING] for text in texts], object) for texts in letters]
        measures: dict[str, list[Measure]] = {
            "text": [self._edits, self._trigram_distance],
            "figure": [self._edits, self._relative_difference],
            "place": [self._chord],
        }
        self._measures = measures[source.form]
        random = np.random.default_rng(0)
        self.sample = (
            random.integers(len(source.texts), size=sample_size),
            random.integers(len(target.texts), size=sample_size),
        )
        self._by_chance = [np.sort(measure(*self.sample)) for measure in self._measures]

    def agree(self, left: Ints, right: Ints) -> Mask:
        """Equal but for punctuation, or as far as the less precise of two figures goes."""
        are_equal = self._spelling_numbers[0][left] == self._spelling_numbers[1][right]
        if self.source.form != "figure":
            return are_equal
        (one, margin), (other, other_margin) = self.source.figures[left].T, self.target.figures[right].T
        within = np.abs(one - other) < np.maximum(margin, other_margin)
        return within | are_equal

    def frequency(self, left: Ints, right: Ints) -> Floats:
        """The chance of meeting such a value in the larger field, or that of the less precise figure in its own."""
        of_source, of_target = self.source.frequency[left], self.target.frequency[right]
        in_larger = of_source if len(self.source.texts) > len(self.target.texts) else of_target
        if self.source.form != "figure":
            return in_larger
        margin, other_margin = self.source.figures[left, 1], self.target.figures[right, 1]
        return np.select([margin > other_margin, margin < other_margin], [of_source, of_target], in_larger)

    def surprise(self, left: Ints, right: Ints) -> Floats:
        """By whichever measure finds the two closest."""
        as_close = np.full(len(left), np.inf)
        for measure, by_chance in zip(self._measures, self._by_chance, strict=True):
            distance = measure(left, right)
            count = np.searchsorted(by_chance, distance, "right") + 1.0
            if self.source.form == "place":
                count = self._count_by_area(distance, count, by_chance)
            as_close = np.minimum(as_close, count)
        return -np.log(as_close / (len(self.sample[0]) + 1))

    def _count_by_area(self, distance: Floats, count: Floats, by_chance: Floats) -> Floats:
        """The sample says little about the nearest places, but their number goes with the area."""
        places = max(len(self.source.texts), len(self.target.texts))
        few = min(ENOUGH + A_FEW * len(by_chance) // places, len(by_chance) // A_FEW)
        radius = by_chance[few]
        return np.where(distance < radius, few * (distance / radius) ** 2 + 1e-9, count) if radius > 0 else count

    def _edits(self, left: Ints, right: Ints) -> Floats:
        source, target = self._spellings
        return cpdist(source[left], target[right], scorer=OSA.normalized_distance)

    def _trigram_distance(self, left: Ints, right: Ints) -> Floats:
        return 1 - np.nan_to_num(cosines(*self._trigrams, left, right))

    def _relative_difference(self, left: Ints, right: Ints) -> Floats:
        one, other = self.source.figures[left, 0], self.target.figures[right, 0]
        return np.nan_to_num(np.abs(one - other) / (np.abs(one) + np.abs(other) + 1e-30), nan=1)

    def _chord(self, left: Ints, right: Ints) -> Floats:
        return np.linalg.norm(self.source.figures[left] - self.target.figures[right], axis=1)

    @cached_property
    def _trigrams(self) -> tuple[csr_array, csr_array]:
        return tfidf(ngrams(self.source.texts), ngrams(self.target.texts))
