"""The nearest neighbours of each record of the smaller input, among the whole records of the larger."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Floats, Ints, find
from autoalign.core.cosines import cosines
from autoalign.core.pairs import Pairs
from autoalign.core.parallel import even_blocks, in_threads
from autoalign.core.sparse import rows_of
from autoalign.core.sparse_search import most_alike

_NEIGHBOURS, _NEIGHBOURS_IN_ONE_INPUT = 7, 12  # the nearest may be true partners, and one input has more of those


class NearestRecords:
    """`pairs` has the `queries` in order, each with about `count` neighbours. Their cosines are kept for later."""

    def __init__(self, vectors: tuple[csr_array, csr_array], nodes: Sequence[Ints], is_one_input: bool) -> None:
        self.vectors, self._is_one_input = vectors, is_one_input
        self.query_side = side = int(len(nodes[1]) < len(nodes[0]))
        self.queries, self.count = nodes[side], _NEIGHBOURS_IN_ONE_INPUT if is_one_input else _NEIGHBOURS
        of_queries = rows_of(vectors[side], self.queries)
        of_items = of_queries if is_one_input else rows_of(vectors[1 - side], nodes[1 - side])
        rows, columns = most_alike(of_queries, of_items, self.count + is_one_input)
        pairs = Pairs(self.queries[rows].astype(np.int32), nodes[1 - side][columns].astype(np.int32))
        pairs = pairs[pairs.source != pairs.target] if is_one_input else pairs
        self.pairs = pairs.turned() if side else pairs

        known, position = self._canonical(self.pairs).unique()
        parts = even_blocks(len(known), len(known) + 1) or [slice(0)]
        self._keys = known.keys
        self._cosines = np.concatenate(in_threads(lambda part: cosines(*vectors, *known[part].ends), parts))
        self.of_pairs = self._cosines[position]
        self._of_compared: WeakKeyDictionary[Pairs, Floats] = WeakKeyDictionary()

    def cosines(self, pairs: Pairs) -> Floats:
        """Of any pairs. Two kinds of evidence ask for the same ones."""
        if pairs not in self._of_compared:
            self._of_compared[pairs] = self._look_up(pairs)
        return self._of_compared[pairs]

    def _look_up(self, pairs: Pairs) -> Floats:
        at = find(self._keys, self._canonical(pairs).keys)
        found = np.empty(len(pairs), np.float32)
        found[at >= 0], found[at < 0] = self._cosines[at[at >= 0]], cosines(*self.vectors, *pairs[at < 0].ends)
        return found

    def _canonical(self, pairs: Pairs) -> Pairs:
        return pairs.undirected() if self._is_one_input else pairs
