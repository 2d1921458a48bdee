"""Memoisation of a comparison of pairs. The likely pairs are nearly the same in every round."""

from collections.abc import Callable

import numpy as np

from autoalign.core.arrays import Ints, find, unique_inverse
from autoalign.core.pairs import Pairs


class LevelMemo:
    """The level of each pair, a small number that never changes. Within one input, a pair's direction is ignored.

    Threads may call it at once: at worst one forgets what another has found.
    """

    def __init__(self, within_one_input: bool) -> None:
        self._within_one_input = within_one_input
        self._known = np.zeros(0, np.int64), np.zeros(0, np.int8)  # keys in order, and their levels

    def levels(self, pairs: Pairs, compare: Callable[[Pairs], Ints]) -> Ints:
        wanted = (pairs.undirected() if self._within_one_input else pairs).keys
        at = find((known := self._known)[0], wanted)
        levels = np.empty(len(wanted), int)
        levels[at >= 0] = known[1][at[at >= 0]]
        if (at < 0).any():
            fresh, same = unique_inverse(wanted[at < 0])
            found = compare(Pairs.of_keys(fresh))
            levels[at < 0] = found[same]
            keys, earlier = self._known
            places = np.searchsorted(keys, fresh)
            self._known = np.insert(keys, places, fresh), np.insert(earlier, places, found)
        return levels
