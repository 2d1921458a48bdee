"""Sparse feature vectors: building and weighing them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain

import numpy as np
from scipy.sparse import csr_array, get_index_dtype, vstack

from autoalign.core.arrays import (
    Floats,
    Ints,
    Key,
    blocks_by_cost,
    distinct,
    numbering,
    rank_within,
)
from autoalign.core.parallel import even_blocks, in_threads
from autoalign.core.sides import on_both, on_each

_ALPHABET = " abcdefghijklmnopqrstuvwxyz0123456789"
_LETTER_CODES = bytes(max(_ALPHABET.find(chr(byte)), 0) for byte in range(256))
LETTERS = len(_ALPHABET)
_MOST_FEATURES = 200
_ENTRIES_A_BLOCK, _ROWS_A_BLOCK = 1 << 18, 1 << 14


def letter_codes(folded: Sequence[str]) -> tuple[Ints, Ints]:
    """The letters of folded texts, end to end, and the length of each text."""
    letters = np.frombuffer("".join(folded).encode().translate(_LETTER_CODES), np.uint8)
    return letters, np.fromiter(map(len, folded), np.int64, len(folded))


def ngrams(folded: Sequence[str], n: int = 3) -> csr_array:
    """The character n-grams of each folded text, padded with a space at either end, as a binary matrix."""
    lengths = np.fromiter(map(len, folded), np.int64, len(folded))
    found = in_threads(lambda block: _distinct_ngrams(folded[block], n), blocks_by_cost(lengths, _ENTRIES_A_BLOCK))
    counts, columns = map(np.concatenate, zip(*found, strict=True))
    return ones(counts, columns, LETTERS**n)


def _distinct_ngrams(folded: Sequence[str], n: int) -> tuple[Ints, Ints]:
    """How many distinct n-grams each text has, and their columns."""
    letters, _ = letter_codes([f" {'  '.join(folded)} "])
    lengths = np.fromiter(map(len, folded), np.int64, len(folded)) + 2
    width, count = LETTERS**n, max(int(lengths.sum()) - n + 1, 0)
    # An n-gram's key is its column plus the offset of its text. The smallest types sort fastest.
    offsets = np.arange(len(folded) + 1, dtype=np.min_scalar_type((len(folded) + 1) * width)) * width
    columns, offset = np.zeros(count, np.min_scalar_type(width)), np.repeat(offsets[:-1], lengths)
    for place in range(n):
        columns = columns * LETTERS + letters[place : place + count]
    is_whole = (offset[:count] == offset[n - 1 :]) & (columns > 0)
    keys = distinct((offset[:count] + columns)[is_whole])
    return np.diff(np.searchsorted(keys, offsets)), (keys % width).astype(columns.dtype)


def bags(*sides: Iterable[Sequence[str]], vocabulary: dict[str, int] | None = None) -> list[csr_array]:
    """A binary bag of tokens for each row, with one vocabulary for all sides. Rows are taken one at a time.

    To keep the vocabulary, give a `numbering` for it.
    """
    table = numbering() if vocabulary is None else vocabulary
    found = on_each(lambda rows: _numbered(rows, table), sides)
    return on_each(lambda numbered: ones(numbered[0], numbered[1], len(table)), found)


def _numbered(rows: Iterable[Sequence[str]], table: dict[str, int]) -> tuple[Ints, Ints]:
    """How many tokens each row has, and their numbers."""
    counts = []

    def counted(row: Sequence[str]) -> Sequence[str]:
        counts.append(len(row))
        return row

    numbers = np.fromiter(map(table.__getitem__, chain.from_iterable(map(counted, rows))), np.int32)
    return np.array(counts, np.int64), numbers


def ones(counts: Ints, columns: Ints, width: int) -> csr_array:
    """A matrix with a one in each of the `columns`, of which each row has the next `counts`."""
    starts = np.append(0, np.cumsum(counts)).astype(get_index_dtype(maxval=len(columns)))
    matrix = csr_array(
        (np.ones(len(columns), np.float32), columns.astype(np.int32, copy=False), starts), shape=(len(counts), width)
    )
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix


def product(left: csr_array, right: csr_array) -> csr_array:
    """`left @ right` with sorted indices, in threads."""

    def multiply(rows: slice) -> csr_array:
        part = left[rows]
        terms = right[part.indices]
        terms.data *= np.repeat(part.data, np.diff(terms.indptr))
        shape = part.shape[0], right.shape[1]
        # Going by columns and back is a counting sort, and faster than SciPy's product with `sort_indices`.
        by_columns = csr_array((terms.data, terms.indices, terms.indptr[part.indptr]), shape).tocsc()
        by_columns.sum_duplicates()
        return by_columns.tocsr()

    parts = in_threads(multiply, even_blocks(left.shape[0], _ROWS_A_BLOCK) or [slice(0)])
    return vstack(parts, "csr") if len(parts) > 1 else parts[0]


def frequencies(matrix: csr_array) -> Ints:
    """The document frequency of each column."""
    counts = np.zeros(matrix.shape[1], np.int64)
    np.add.at(counts, matrix.indices, 1)  # np.bincount would copy the indices, at twice their size
    return counts


def rarity(*matrices: csr_array) -> Floats:
    """The inverse document frequency of each column."""
    rows = sum(np.count_nonzero(np.diff(matrix.indptr)) for matrix in matrices)
    return _inverse_frequency(on_each(frequencies, matrices), int(rows))


def rarity_in(*excerpts: tuple[csr_array, Ints]) -> Floats:
    """The `rarity` in some rows of each binary matrix. Rows may repeat, and none is copied."""
    uses = [(matrix, np.bincount(rows, minlength=matrix.shape[0])) for matrix, rows in excerpts]
    rows = sum(counts[np.diff(matrix.indptr) > 0].sum() for matrix, counts in uses)
    return _inverse_frequency([counts @ matrix for matrix, counts in uses], rows)


def _inverse_frequency(holders: Sequence[Ints], rows: int) -> Floats:
    return np.log((rows + 1) / np.maximum(sum(holders), 0.5)).astype(np.float32)


def columns_in(vocabulary: Mapping[Key, int], tokens: Iterable[Key], first: int = 0) -> Ints:
    """Each token's column, where those of the vocabulary start at `first`; -1 for a token that it lacks."""
    return np.array([first + vocabulary[token] if token in vocabulary else -1 for token in tokens], np.int64)


def rarity_at(rarities: Floats, columns: Ints) -> Floats:
    """A token that has no column is as rare as any."""
    found = np.full(len(columns), rarities.max(initial=1))
    found[columns >= 0] = rarities[columns[columns >= 0]]
    return found


def weigh(matrix: csr_array, columns: Floats) -> csr_array:
    """The matrix with each column multiplied by its weight."""
    weighted = matrix.copy()
    weighted.data *= columns[matrix.indices]
    weighted.eliminate_zeros()
    return weighted


def unit_rows(matrix: csr_array, most: int | None = _MOST_FEATURES, weights: Floats | None = None) -> csr_array:
    """Rows of length one, once any `weights` of the columns are applied.

    A row keeps only its `most` largest entries, so that a hub costs no more than others.
    """
    return normalise(matrix.copy(), most, weights)


def normalise(matrix: csr_array, most: int | None = _MOST_FEATURES, weights: Floats | None = None) -> csr_array:
    """As `unit_rows`, in place."""
    sizes = np.diff(matrix.indptr)

    def scale(block: slice) -> None:
        entries = slice(matrix.indptr[block.start], matrix.indptr[block.stop])
        data, rows = matrix.data[entries], np.repeat(np.arange(block.stop - block.start), sizes[block])
        if weights is not None:
            data *= weights[matrix.indices[entries]]
        if most and sizes[block].max(initial=0) > most:
            crowded = np.flatnonzero((sizes[block] > most)[rows])
            data[crowded[rank_within(rows[crowded], data[crowded]) >= most]] = 0
        data /= np.sqrt(np.bincount(rows, data**2)).clip(1e-9)[rows]

    in_threads(scale, blocks_by_cost(sizes, _ENTRIES_A_BLOCK))
    matrix.eliminate_zeros()
    matrix.sort_indices()
    return matrix


def tfidf(source: csr_array, target: csr_array) -> tuple[csr_array, csr_array]:
    return on_both(partial(unit_rows, weights=rarity(source, target)), (source, target))


def rows_of(matrix: csr_array, rows: Ints) -> csr_array:
    """Some distinct rows, in order. Where they are all, no copy is made."""
    return matrix if len(rows) == matrix.shape[0] else matrix[rows]
