"""Nearest neighbours among sparse vectors, by an inverted index."""

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn

from autoalign.core.arrays import Ints, blocks_by_cost, mask_of, order_by, row_numbers, row_sizes
from autoalign.core.parallel import CORES, in_threads
from autoalign.core.sides import on_both
from autoalign.core.sparse import frequencies

_COMPARISONS_A_ROW, _COMPARISONS_IN_ALL = 250, 5_000_000
_NEAR_THE_BEST = 0.9
_ENTRIES_A_BLOCK = 1 << 18


def most_alike(
    queries: csr_array, items: csr_array, k: int, always: int | None = None, effort: float = 1
) -> tuple[Ints, Ints]:
    """About the k best items for each query, as (query, item). Past the first `always`, only those near the best."""
    budget = max(effort * _COMPARISONS_A_ROW, _COMPARISONS_IN_ALL / max(queries.shape[0], 1))
    is_searched = frequencies(items) <= budget
    if queries is not items:
        is_searched &= mask_of(queries.indices, queries.shape[1])
    queries, items = on_both(lambda matrix: matrix[:, np.flatnonzero(is_searched)], (queries, items))
    return search_inverted(queries, inverted(items), k, budget, always)


def inverted(items: csr_array) -> csr_matrix:
    """An inverted index: a row for each feature, of the items that have it."""
    return csr_matrix(items.T)


def search_inverted(
    queries: csr_array, index: csr_matrix, k: int, budget: float, always: int | None = None
) -> tuple[Ints, Ints]:
    """As `most_alike`, in an inverted index.

    Each query searches by its rarest features only, up to `budget` comparisons, so the
    work grows with the number of queries, and a feature that everything has costs nothing.
    """
    probes = queries.copy()

    def drop_common(block: slice) -> None:
        starts = probes.indptr[block.start : block.stop + 1]
        entries, rows = slice(starts[0], starts[-1]), np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        cost = row_sizes(index, probes.indices[entries])
        order = order_by(rows, cost)
        spent = np.append(0, np.cumsum(cost[order]))
        probes.data[entries][order[spent[1:] - spent[starts[rows] - starts[0]] > budget]] = 0

    in_threads(drop_common, blocks_by_cost(np.diff(probes.indptr), _ENTRIES_A_BLOCK))
    probes.eliminate_zeros()
    if not probes.nnz or not index.nnz:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    if probes.shape[0] == 1:  # the product would first copy the whole index
        entries = probes.data, np.arange(probes.nnz), probes.indptr
        probes, index = csr_array(entries), index[probes.indices]
    found = sp_matmul_topn(csr_matrix(probes), index, k, sort=True, n_threads=min(CORES, probes.shape[0]))
    rows = row_numbers(found)
    best = found.indptr[rows]
    kept = (np.arange(len(rows)) - best < (always or k)) | (found.data >= _NEAR_THE_BEST * found.data[best])
    return rows[kept], found.indices[kept]
