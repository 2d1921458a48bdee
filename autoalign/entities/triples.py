"""Relational operations on arrays of triples."""

import numpy as np

from autoalign.core.arrays import Ints, Mask, mask_of, sorted_rows, spans


def join(left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """Every pair of positions at which the two columns are equal."""
    order = np.argsort(right, kind="stable")
    first, last = (np.searchsorted(right[order], left, side) for side in ("left", "right"))
    here, there = spans(first, last - first)
    return here, order[there]


def firsts(*columns: Ints) -> Mask:
    """Which rows repeat no earlier row."""
    order = np.lexsort(columns[::-1])
    is_new = np.ones(len(order), bool)
    is_new[1:] = np.any([np.diff(column[order]) != 0 for column in columns], axis=0)
    return mask_of(order[is_new], len(order))


def ordered(rows: Ints) -> Ints:
    """The distinct rows in sorted order, as a `Graph` holds them."""
    return sorted_rows(*rows.T)
