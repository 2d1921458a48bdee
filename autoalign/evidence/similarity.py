"""Similarities and nearest-neighbour searches that several kinds of evidence use.

A node may have several items, such as names, values or pictures. Those of node n are `starts[n]:starts[n + 1]`.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Floats, Ints, blocks_by_cost, group_max, spans
from autoalign.core.dense import EXACT_UP_TO, Vectors, nearest, paired
from autoalign.core.pairs import Pairs
from autoalign.core.parallel import in_threads
from autoalign.core.sparse import rows_of
from autoalign.core.sparse_search import most_alike
from autoalign.evidence.protocol import BuiltInEvidence

CANDIDATES = 5  # that one search gives a node
EXACT_COMPARISONS = 5e7  # a larger search among vectors is approximate; later rounds find what it misses
_MANY_QUERIES, _CANDIDATES_OF_MANY = 20_000, 2  # most of them are linked at once, and the rest search again
_QUERIES_FOR_AN_ITEM = 20  # with more, each item is found so often that a query needs only its nearest
_EFFORT_OF_THE_MANY = 0.1  # their rarest features do, as the items search too
_ITEM_PAIRS_A_BLOCK = 1 << 15


def best_pair(
    source_starts: Ints, target_starts: Ints, pairs: Pairs, compare: Callable[[Ints, Ints], Floats]
) -> Floats:
    """For each pair of nodes, the highest score of any two of their items; NaN where there is none."""
    costs = _counts(source_starts, pairs.source) * _counts(target_starts, pairs.target)
    rows, best = np.flatnonzero(costs), np.full(len(pairs), -1.0)
    if costs.max(initial=0) <= 1:
        best[rows] = compare(source_starts[pairs.source[rows]], target_starts[pairs.target[rows]])
    else:
        for some in (rows[block] for block in blocks_by_cost(costs[rows], _ITEM_PAIRS_A_BLOCK)):
            pair, left = _items(source_starts, pairs.source[some])
            again, right = _items(target_starts, pairs.target[some][pair])
            scores = np.nan_to_num(compare(left[again], right), nan=-1)
            best[some] = group_max(pair[again], scores, len(some), -1)
    return np.where(best < 0, np.nan, best.clip(max=1))


def best_level(
    source_starts: Ints, target_starts: Ints, pairs: Pairs, level: Callable[[Ints, Ints], Ints], highest: int
) -> Ints:
    """As `best_pair`, for whole numbers from 0 to `highest`; -1 where there is none."""
    best = best_pair(source_starts, target_starts, pairs, lambda left, right: level(left, right) / highest)
    return np.rint(np.nan_to_num(best * highest, nan=-1)).astype(int)


def items_of(starts: Ints, nodes: Ints) -> Ints:
    return _items(starts, nodes)[1]


def _items(starts: Ints, nodes: Ints) -> tuple[Ints, Ints]:
    return spans(starts[nodes], _counts(starts, nodes))


def _counts(starts: Ints, nodes: Ints) -> Ints:
    return starts[nodes + 1] - starts[nodes]


def search_sparse(source: csr_array, target: csr_array, sources: Ints, targets: Ints) -> Pairs:
    """The nearest of the `targets` for each of the `sources`, and the reverse."""
    left = rows_of(source, sources)
    if source is target and np.array_equal(sources, targets):
        forth = back = _search(left, left, sources, targets)
    else:
        right = rows_of(target, targets)
        directions = (left, right, sources, targets), (right, left, targets, sources)
        forth, back = in_threads(lambda direction: _search(*direction), directions, size=len(sources) + len(targets))
    return Pairs.union(forth, back.turned())


def _search(of_queries: csr_array, of_items: csr_array, queries: Ints, items: Ints) -> Pairs:
    are_many = len(queries) + len(items) > _MANY_QUERIES
    if are_many and len(queries) > _QUERIES_FOR_AN_ITEM * len(items):
        rows, columns = most_alike(of_queries, of_items, 1, effort=_EFFORT_OF_THE_MANY)
    else:
        rows, columns = most_alike(of_queries, of_items, CANDIDATES, _CANDIDATES_OF_MANY if are_many else CANDIDATES)
    return Pairs(queries[rows], items[columns])


def search_dense(
    source: Vectors, target: Vectors, sources: Ints, targets: Ints, exact_up_to: float = EXACT_UP_TO
) -> Pairs:
    """The nearest of the `targets` for each of the `sources`, and the reverse."""
    left, right = source[sources], target[targets]
    rows, columns = nearest(left, right, CANDIDATES, exact_up_to=exact_up_to)
    back_columns, back_rows = nearest(right, left, CANDIDATES, exact_up_to=exact_up_to)
    return Pairs(sources[np.append(rows, back_rows)], targets[np.append(columns, back_columns)])


class VectorEvidence(BuiltInEvidence):
    """The cosine of unit vectors, one for each node. A node that has none has a row of zeros."""

    _vectors: tuple[Vectors, ...] = ()  # the source's and the target's, once there are any

    def score(self, pairs: Pairs) -> Floats:
        if not self._vectors:
            return np.full(len(pairs), np.nan)
        alike = paired(self._vectors[0], self._vectors[1], pairs.source, pairs.target)
        return np.where(alike == 0, np.nan, alike.clip(0, 1))

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        if not self._vectors:
            return Pairs()
        source, target = self._vectors
        held = [np.asarray(vectors.any(axis=1)) for vectors in self._vectors]
        return search_dense(source, target, sources[held[0][sources]], targets[held[1][targets]], EXACT_COMPARISONS)
