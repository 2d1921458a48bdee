"""Blocking on two fields at once. Among millions of records, no single value need be rare enough to search by."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from autoalign.core.arrays import Ints, fingerprints, joint_keys, order_by, run_starts
from autoalign.core.pairs import Pairs
from autoalign.core.parallel import in_threads
from autoalign.entities.fields import Field

_MOST_FIELDS = 8  # those with the most values
# Were the fields independent: the most nodes to be expected with two values of a block, and with all that a pair shares
_IN_A_BLOCK, _LIKE_A_PAIR = 2.0, 0.01
_LARGEST_BLOCK = 6


def sharing_two_values(
    fields: Sequence[tuple[Field, Field]], sources: Ints, targets: Ints, is_one_input: bool
) -> Pairs:
    """The pairs that agree in two fields or more, beyond chance. Within one input they come in one direction."""
    sides = [sources] if is_one_input else [sources, targets]
    nodes = np.concatenate(sides)
    varied = sorted(fields, key=lambda pair: -len(pair[1].distinct_texts))[:_MOST_FIELDS]
    columns = [_first_values(pair, sides) for pair in varied]
    holders = [np.where(column >= 0, np.bincount(column + 1)[column + 1], 0) for column in columns]
    # A value that only one node has, or none, joins no block.
    shares = [np.where(count > 1, count / len(nodes), np.inf).astype(np.float32) for count in holders]

    def blocked_on(two: tuple[int, int]) -> Pairs:
        one, other = two
        rows = np.flatnonzero(len(nodes) * shares[one] * shares[other] < _IN_A_BLOCK)
        pairs = _in_small_blocks(rows, columns[one], columns[other])
        by_chance = np.full(len(pairs), float(len(nodes)))
        for column, share in zip(columns, shares, strict=True):
            by_chance *= np.where(column[pairs.source] == column[pairs.target], share[pairs.source].clip(max=1), 1)
        return pairs[by_chance < _LIKE_A_PAIR]

    pairs = Pairs.union(*in_threads(blocked_on, combinations(range(len(columns)), 2)))
    if not is_one_input:
        pairs = pairs[(pairs.source < len(sources)) & (pairs.target >= len(sources))]
    return Pairs(nodes[pairs.source], nodes[pairs.target])


def _first_values(pair: tuple[Field, Field], sides: list[Ints]) -> Ints:
    """For the nodes of each side in turn, a number that is equal where their first values are; -1 for none."""
    prints = [fingerprints(field.distinct_texts) for field in pair[: len(sides)]]
    numbers = np.split(np.unique(np.concatenate(prints), return_inverse=True)[1], [len(prints[0])])
    return np.concatenate(
        [
            np.where(field.held[nodes], np.append(of_texts[field.numbers], -1)[field.starts[nodes]], -1)
            for field, of_texts, nodes in zip(pair, numbers, sides, strict=False)
        ]
    )


def _in_small_blocks(rows: Ints, one: Ints, other: Ints) -> Pairs:
    """Each two of the rows that are equal in both columns, the lower first."""
    order = order_by(one[rows], other[rows])
    rows = rows[order]
    sizes = np.diff(run_starts(joint_keys(one[rows], other[rows])), append=len(rows))
    is_small = (sizes > 1) & (sizes <= _LARGEST_BLOCK)
    rows, block = rows[np.repeat(is_small, sizes)], np.repeat(np.flatnonzero(is_small), sizes[is_small])
    return Pairs.union(
        *(Pairs(rows[:-gap], rows[gap:])[block[:-gap] == block[gap:]] for gap in range(1, _LARGEST_BLOCK))
    )
