"""The dot products of given pairs of sparse rows, which are cosines where the rows are unit vectors."""

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Floats, Ints, blocks, row_sizes, spans, sums

_PAIRS_A_BLOCK = 1 << 13
_FEW_COLUMNS = 100_000


def cosines(source: csr_array, target: csr_array, rows: Ints, columns: Ints) -> Floats:
    """The dot product of each pair of rows; NaN where either row is empty."""
    scores = np.full(len(rows), np.nan, np.float32)
    known = np.flatnonzero((row_sizes(source, rows) > 0) & (row_sizes(target, columns) > 0))
    if len(known) and rows.min() == rows.max() and source.shape[1] <= _FEW_COLUMNS:
        scores[known] = _against_one(source, rows[0], target, columns[known])
        return scores
    for block in blocks(len(known), _PAIRS_A_BLOCK):
        at = known[block]
        scores[at] = source[rows[at]].multiply(target[columns[at]]).sum(axis=1)
    return scores


def _against_one(source: csr_array, row: int, target: csr_array, columns: Ints) -> Floats:
    """As in a look-up, where SciPy would spend its time on making small matrices."""
    entries, dense = slice(*source.indptr[row : row + 2]), np.zeros(source.shape[1], np.float32)
    dense[source.indices[entries]] = source.data[entries]
    pair, entry = spans(target.indptr[columns], row_sizes(target, columns))
    return sums(pair, dense[target.indices[entry]] * target.data[entry], len(columns))
