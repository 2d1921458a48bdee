"""Comparison levels of two fields, and their u probabilities: how often two different entities show each level.

Values that differ have a level by their surprise: minus the log of the share of random pairs that are at least as
close. That is one scale for text, numbers, dates and places.
"""

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from autoalign.core.arrays import Floats, Ints
from autoalign.core.sides import on_both
from autoalign.entities.fields import Field
from autoalign.evidence.fields.distances import Distances, PartDistances

SURPRISES = np.arange(0, 16, 1.7)  # at which each level starts
AGREEING = len(SURPRISES)  # the last level
_QUERIES, _NEIGHBOURS = 300, 10
_MOST_SEARCHED = 40_000  # with half as many values, the queries still reach the last level
_HIGHEST_DISCOUNT = 0.98


class Levels:
    """A random sample shows the common levels. For the rare ones, some values of the larger field look it up."""

    def __init__(self, distances: Distances, sample_size: int, look_up: bool = True) -> None:
        self._distances, source, target = distances, distances.source, distances.target
        self._offset = source.size
        random = np.random.default_rng(0)
        sampled = (
            random.integers(self._offset, size=sample_size),
            random.integers(target.size, size=sample_size) + self._offset,
        )
        self._nulls: list[tuple[tuple[Ints, Ints], int]] = [(sampled, sample_size)]
        if look_up and (neighbours := self._neighbours(random)):
            self._nulls.append(neighbours)
        self._of_nulls = [distances.between(*pairs) for pairs, _ in self._nulls]
        self._sorted = [list(map(np.sort, found)) for found in self._of_nulls]
        self._resolution = max(total for _, total in self._nulls)

    def for_values(self, distances: Distances) -> Self:
        other = copy(self)
        other._distances, other._offset = distances, distances.source.size
        return other

    def of(self, left: Ints, right: Ints) -> Ints:
        levels = np.full(len(left), AGREEING)
        differ = ~self._distances.agree(left, right + self._offset)
        levels[differ] = self._levels_at(self._distances.between(left[differ], right[differ] + self._offset))
        return levels

    def surprise(self, left: Ints, right: Ints) -> Floats:
        return self._surprise(self._distances.between(left, right + self._offset))

    def surprise_by_chance(self) -> Floats:
        return self._surprise(self._of_nulls[0])

    def u_probabilities(self) -> Floats:
        shares = []
        for (pairs, total), found in zip(self._nulls, self._of_nulls, strict=True):
            levels = np.where(self._distances.agree(*pairs), AGREEING, self._levels_at(found))
            shares.append(np.bincount(levels, minlength=AGREEING + 1) / total)
        return np.max(shares, axis=0) + 1 / self._resolution

    @property
    def reachable(self) -> int:
        """How many levels of difference the samples can tell apart."""
        return int(np.searchsorted(SURPRISES, np.log(self._resolution + 1), "right"))

    def _levels_at(self, distances: list[Floats]) -> Ints:
        levels = np.searchsorted(SURPRISES[1:], self._surprise(distances))
        return np.where(distances[0] <= 0, AGREEING, levels) if self._distances.agrees_at_zero else levels

    def _surprise(self, distances: list[Floats]) -> Floats:
        """By whichever distance finds the two closest."""
        least_share = np.ones(len(distances[0]))
        for which, distance in enumerate(distances):
            shares = [
                np.searchsorted(found[which], distance, "right") / total
                for found, (_, total) in zip(self._sorted, self._nulls, strict=True)
            ]
            least_share = np.minimum(least_share, np.max(shares, axis=0))
        return -np.log(least_share + 1 / self._resolution).clip(max=0)

    def _neighbours(self, random: np.random.Generator) -> tuple[tuple[Ints, Ints], int] | None:
        """The closest pairs of different nodes' values, and the number of pairs that they are the closest of."""
        source, target = self._distances.source, self._distances.target
        field, first = (source, 0) if source.size > target.size else (target, self._offset)
        values = first + np.arange(0, field.size, field.size // _MOST_SEARCHED + 1)
        queries = random.permutation(values)[:_QUERIES]
        query, found = self._distances.nearest(queries, values, _NEIGHBOURS)
        apart = field.owners(query - first) != field.owners(found - first)
        return ((query[apart], found[apart]), len(queries) * len(values)) if len(query) else None


class Frequencies:
    """The u probability of agreeing on a given value: its term frequency, with absolute discounting (Good and Turing).

    Where most values occur once, one that does is far rarer than one in N.
    """

    def __init__(self, distances: Distances) -> None:
        self._source, self._target = distances.source, distances.target
        self._part_side = distances.part_side if isinstance(distances, PartDistances) else None
        is_one_input = self._source is self._target
        self._of = on_both(lambda field: _discounted(field, is_one_input), (self._source, self._target))
        self._is_source_larger = self._source.size > self._target.size

    def for_values(self, source: Field, target: Field, values: Ints) -> Self:
        """For a new source, and a target that holds these of the old one's `values`.

        A value that was not counted is as rare as any, unless it is a figure so rough that many round to it.
        """
        of_source, rarest = self._of_source_texts
        least = np.full(source.size, rarest)
        if self._source.form == target.form == "figure" and (source.figures[:, 1:] > target.figures[:, 1]).any():
            counted = self._target.figures[:, 0]
            least = np.maximum(least, [np.mean(np.abs(counted - centre) < margin) for centre, margin in source.figures])
        other = copy(self)
        other._source, other._target = source, target
        other._of = np.array(list(map(of_source.get, source.texts, least))), self._of[1][values]
        return other

    @cached_property
    def _of_source_texts(self) -> tuple[dict[str, float], float]:
        return dict(zip(self._source.texts, self._of[0].tolist(), strict=True)), self._of[0].min()

    def of(self, left: Ints, right: Ints) -> Floats:
        """In the larger field. That of a part, or of the less precise of two figures, is in its own."""
        of_source, of_target = self._of[0][left], self._of[1][right]
        if self._part_side is not None:
            return (of_source, of_target)[self._part_side]
        in_larger = of_source if self._is_source_larger else of_target
        if self._source.form != "figure":
            return in_larger
        margin, other_margin = self._source.figures[left, 1], self._target.figures[right, 1]
        return np.select([margin > other_margin, margin < other_margin], [of_source, of_target], in_larger)


def _discounted(field: Field, is_one_input: bool) -> Floats:
    counts = np.bincount(field.numbers)
    once, twice = np.count_nonzero(counts == 1), np.count_nonzero(counts == 2)
    discount = min(once / (once + 2 * twice + 1), _HIGHEST_DISCOUNT)
    counts = np.maximum(counts - is_one_input, 1)  # within one input, both ends of a pair are in the count
    return ((counts[field.numbers] - discount) / np.count_nonzero(field.held)).clip(max=1)
