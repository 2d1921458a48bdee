"""Memoisation of a comparison of pairs. The likely pairs are nearly the same in every round."""

from collections.abc import Callable
from threading import Lock

import numpy as np

from autoalign.core.arrays import Ints, find, unique_inverse
from autoalign.core.pairs import Pairs

_KNOWN_FOR_EACH_PENDING = 16  # to merge after every call would take quadratic time


class LevelMemo:
    """The level of each pair, a small number that never changes. Within one input, a pair's direction is ignored."""

    def __init__(self, within_one_input: bool) -> None:
        self._within_one_input, self._lock = within_one_input, Lock()
        self._known: tuple[Ints, Ints] = np.zeros(0, np.int64), np.zeros(0, np.int8)  # keys in order, and levels
        self._pending: list[tuple[Ints, Ints]] = []

    def levels(self, pairs: Pairs, compare: Callable[[Ints, Ints], Ints]) -> Ints:
        wanted = (pairs.undirected() if self._within_one_input else pairs).keys
        keys, known = self._merged(len(wanted))
        at, levels = find(keys, wanted), np.empty(len(wanted), int)
        levels[at >= 0] = known[at[at >= 0]]
        if (at < 0).any():
            fresh, same = unique_inverse(wanted[at < 0])
            found = compare(fresh >> 32, fresh & 0xFFFFFFFF)
            levels[at < 0] = found[same]
            with self._lock:
                self._pending.append((fresh, found.astype(np.int8)))
        return levels

    def _merged(self, wanted: int) -> tuple[Ints, Ints]:
        with self._lock:
            pending = sum(len(keys) for keys, _ in self._pending)
            if pending and _KNOWN_FOR_EACH_PENDING * (pending + wanted) > len(self._known[0]):
                keys, levels = map(np.concatenate, zip(self._known, *self._pending, strict=True))
                order = np.argsort(keys, kind="stable")
                self._known, self._pending = (keys[order], levels[order]), []
            return self._known
