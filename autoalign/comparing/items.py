"""Things of which a node may have several, such as names or pictures. Those of node n are starts[n]:starts[n + 1]."""

from collections.abc import Callable

import numpy as np

from autoalign.constants.limits import BLOCK
from autoalign.core.arrays import Floats, Ints, blocks_by_cost, group_max, spans
from autoalign.core.pairs import Pairs


def best_pair(
    source_starts: Ints, target_starts: Ints, pairs: Pairs, compare: Callable[[Ints, Ints], Floats]
) -> Floats:
    """For each pair of nodes, the highest score of any two of their items; NaN where there is none."""
    costs = _counts(source_starts, pairs.source) * _counts(target_starts, pairs.target)
    best = np.full(len(pairs), -1.0)
    if costs.max(initial=0) <= 1:
        both = np.flatnonzero(costs)
        best[both] = compare(source_starts[pairs.source[both]], target_starts[pairs.target[both]])
    else:
        for block in blocks_by_cost(costs, BLOCK):
            pair, left = _items(source_starts, pairs.source[block])
            again, right = _items(target_starts, pairs.target[block][pair])
            scores = np.nan_to_num(compare(left[again], right), nan=-1)
            best[block] = group_max(pair[again], scores, block.stop - block.start, -1)
    return np.where(best < 0, np.nan, best.clip(max=1))


def items_of(starts: Ints, nodes: Ints) -> Ints:
    return _items(starts, nodes)[1]


def _items(starts: Ints, nodes: Ints) -> tuple[Ints, Ints]:
    return spans(starts[nodes], _counts(starts, nodes))


def _counts(starts: Ints, nodes: Ints) -> Ints:
    return starts[nodes + 1] - starts[nodes]
