"""Memoisation of a comparison of pairs. The likely pairs are nearly the same in every round."""

from collections.abc import Callable

import numpy as np

from autoalign.core.arrays import Ints, distinct, find
from autoalign.core.pairs import Pairs


class LevelMemo:
    """The level of each pair, a small number that never changes. Within one input, a pair's direction is ignored."""

    def __init__(self, within_one_input: bool) -> None:
        self._within_one_input = within_one_input
        self._keys, self._levels = np.zeros(0, np.int64), np.zeros(0, np.int8)

    def levels(self, pairs: Pairs, compare: Callable[[Pairs], Ints]) -> Ints:
        pairs = pairs.undirected() if self._within_one_input else pairs
        if len(fresh := distinct(pairs.keys[find(self._keys, pairs.keys) < 0])):
            places = np.searchsorted(self._keys, fresh)
            self._levels = np.insert(self._levels, places, compare(Pairs.of_keys(fresh)))
            self._keys = np.insert(self._keys, places, fresh)
        return self._levels[find(self._keys, pairs.keys)].astype(int)
