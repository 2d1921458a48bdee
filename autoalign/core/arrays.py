"""Operations on the integer arrays that every stage works with."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Key = TypeVar("Key", bound=Hashable)

_FEW_TO_SORT = 300


def numbering() -> defaultdict[Any, int]:
    """A table that gives each key the next free number when it is first looked up."""
    return defaultdict(count().__next__)


def number(keys: Iterable[Key], table: dict[Key, int]) -> Ints:
    return np.fromiter(map(table.__getitem__, keys), np.int64)


def fingerprints(texts: Iterable[str]) -> Ints:
    """64-bit hashes, for texts that are only tested for equality. They hold within one process."""
    return np.fromiter(map(hash, texts), np.int64)


def take(texts: Sequence[str], positions: Ints) -> list[str]:
    return list(map(texts.__getitem__, positions.tolist()))


def matching(test: Callable[[str], object], texts: Sequence[str]) -> Mask:
    """Which texts pass a test, such as a pattern's `search`. With a built-in test, the loop runs no Python."""
    return np.fromiter(map(bool, map(test, texts)), bool, len(texts))


def sums(groups: Ints, amounts: Floats | Mask, size: int) -> Floats:
    return np.bincount(groups, amounts, size).astype(float, copy=False)


def joint_keys(major: Ints, minor: Ints) -> Ints:
    """Packs each pair of numbers into one int64, which sorts by `major`, then `minor`."""
    return (major.astype(np.int64, copy=False) << 32) + minor


def distinct(values: Ints) -> Ints:
    # Sorting is several times faster than the hash table behind np.unique.
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def unique_inverse(keys: Ints) -> tuple[Ints, Ints]:
    """As `np.unique_inverse`, for `joint_keys`. It is several times faster."""
    order = order_by(keys >> 32, keys & 0xFFFFFFFF)
    is_new = np.diff(keys[order], prepend=-1) > 0
    positions = np.empty(len(keys), np.int64)
    positions[order] = np.cumsum(is_new) - 1
    return keys[order[is_new]], positions


def order_by(major: Ints, minor: Ints) -> Ints:
    """As `np.lexsort`, for numbers of 32 bits. Plain sorts are vectorised, so those that carry positions are faster."""
    if len(major) < _FEW_TO_SORT:
        return np.lexsort((minor, major))
    places = np.arange(len(major))
    of_major, of_minor, of_places = (_bits(numbers) for numbers in (major, minor, places))
    if of_major + of_minor + of_places < 64:
        packed = (major.astype(np.int64) << of_minor | minor) << of_places | places
        return np.sort(packed) & (1 << of_places) - 1
    order = np.sort(joint_keys(minor, places)) & 0xFFFFFFFF
    return order[np.sort(joint_keys(major[order], places)) & 0xFFFFFFFF]


def _bits(numbers: Ints) -> int:
    """How many the largest takes. A negative number takes all."""
    return 64 if numbers.min(initial=0) < 0 else int(numbers.max(initial=0)).bit_length()


def sorted_rows(first: Ints, second: Ints, third: Ints) -> Ints:
    """The distinct rows of three columns, in order, as a `Graph` holds them."""
    columns = first, second, third
    shape = [int(column.max(initial=0)) + 1 for column in columns]
    if math.prod(shape) > np.iinfo(np.int64).max:
        return np.unique(np.column_stack(columns).astype(np.int32), axis=0)
    rows = np.empty((len(keys := distinct(np.ravel_multi_index(columns, shape))), 3), np.int32)
    keys, rows[:, 2] = np.divmod(keys, shape[2])
    rows[:, 0], rows[:, 1] = np.divmod(keys, shape[1])
    return rows


def run_starts(ordered: Ints) -> Ints:
    """The positions at which a new value begins."""
    changed = np.ones(len(ordered), bool)
    changed[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(changed)


def starts_of(owners: Ints, size: int) -> Ints:
    """For items in order of their owners: those of owner n are `starts[n]:starts[n + 1]`."""
    return np.append(0, np.cumsum(np.bincount(owners, minlength=size)))


def spans(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Expands ranges: for every position in them, the number of its range, and the position."""
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(lengths) + lengths)[owner]


def excerpt_of(starts: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """For some of the groups whose items are `starts[n]:starts[n + 1]`: their own `starts`, and their items."""
    lengths = starts[groups + 1] - starts[groups]
    return np.append(0, np.cumsum(lengths)), spans(starts[groups], lengths)[1]


def find(ordered: Ints, wanted: Ints) -> Ints:
    """The position of each wanted value, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    at = np.searchsorted(ordered, wanted).clip(max=len(ordered) - 1)
    return np.where(ordered[at] == wanted, at, -1)


def rank_within(groups: Ints, scores: Floats) -> Ints:
    """Each item's place in its group, 0 for the highest score; the earlier item wins a tie."""
    bits = (-scores.astype(np.float32) + np.float32(0)).view(np.int32)
    order = order_by(groups, np.where(bits < 0, bits ^ 0x7FFFFFFF, bits))
    starts = run_starts(groups[order])
    rank = np.empty(len(order), np.int64)
    rank[order] = np.arange(len(order)) - np.repeat(starts, np.diff(starts, append=len(order)))
    return rank


def mutual_best(rows: Ints, columns: Ints, scores: Floats) -> Ints:
    """Which entries are the best of both their row and their column."""
    return np.flatnonzero((rank_within(rows, scores) == 0) & (rank_within(columns, scores) == 0))


def group_max(groups: Ints, values: Floats, size: int, empty: float = 0.0) -> Floats:
    best = np.full(size, empty, values.dtype)
    np.maximum.at(best, groups, values)
    return best


def mask_of(members: Ints, size: int) -> Mask:
    mask = np.zeros(size, bool)
    mask[members] = True
    return mask


def incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """A sparse matrix with a one at each (row, column), however often that is given."""
    places = (rows.astype(np.int32), columns.astype(np.int32))
    matrix = csr_array((np.ones(len(rows), np.float32), places), shape=shape)
    matrix.data[:] = 1
    return matrix


def row_numbers(matrix: csr_array) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def row_sizes(matrix: csr_array, rows: Ints) -> Ints:
    """How many entries each of these rows has."""
    return matrix.indptr[rows + 1] - matrix.indptr[rows]


def blocks(total: int, size: int) -> Iterator[slice]:
    return (slice(start, min(start + size, total)) for start in range(0, total, size))


def blocks_by_cost(costs: Ints, budget: int) -> list[slice]:
    """Slices of the items, at least one. Each costs about the budget, or more where a single item does."""
    if costs.sum() <= budget:
        return [slice(0, len(costs))]
    starts = run_starts((np.cumsum(costs) - costs) // budget)[1:].tolist()
    return list(map(slice, [0, *starts], [*starts, len(costs)]))
