"""Groups of entities that must stay in one shard, and their packing into shards."""

from collections.abc import Iterable

import numpy as np

from autoalign.core.arrays import Ints
from autoalign.core.components import component_labels


def components(ties: Ints, count: int) -> Ints:
    """The connected component of each item, numbered in the order of their first members."""
    return component_labels(ties[:, 0], ties[:, 1], count)


def capped_groups(ties_by_priority: Iterable[Ints], count: int, most: int) -> Ints:
    """As `components`, but a tie is left out if it would make a group of more than `most`."""
    ties = np.concatenate([*ties_by_priority])
    whole = components(ties, count)
    is_kept = (np.bincount(whole) <= most)[whole[ties[:, 0]]]
    is_kept[~is_kept] = _fitting(ties[~is_kept], most)
    return components(ties[is_kept], count)


def _fitting(ties: Ints, most: int) -> list[bool]:
    """Union-find over the ties in order: which of them join two groups that together have at most `most`."""
    members: dict[int, list[int]] = {}
    fits = []
    for ends in ties.tolist():
        small, large = sorted((members.setdefault(end, [end]) for end in ends), key=len)
        fits.append(small is not large and len(small) + len(large) <= most)
        if fits[-1]:
            large += small
            members.update(dict.fromkeys(small, large))
    return fits


def sizes_of(group: Ints, sides: Ints) -> Ints:
    """For each group, a row of how many members it has in each graph."""
    return np.column_stack([np.bincount(group[sides == side], minlength=group.max() + 1) for side in (0, 1)])


def pack(sizes: Ints, most: int) -> Ints:
    """The shard of each group. Shards are consecutive groups, of about equal size and at most `most` a side."""
    totals = np.vstack([[0, 0], np.cumsum(sizes, axis=0)])
    starts, largest = [0], sizes.max()
    while (start := starts[-1]) < len(sizes):
        left = totals[-1] - totals[start]
        even = np.ceil(left.max() / np.ceil(left.max() / most)) + largest
        ends = [np.searchsorted(totals[:, side], totals[start, side] + min(even, most), "right") for side in (0, 1)]
        starts.append(max(int(min(ends)) - 1, start + 1))
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))
