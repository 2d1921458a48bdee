"""Things of which a node may have several, such as names or pictures. Those of node n are starts[n]:starts[n + 1]."""

from collections.abc import Callable

import numpy as np

from autoalign.core.arrays import Floats, Ints, group_max, spans
from autoalign.core.pairs import Pairs


def best_pair(
    source_starts: Ints, target_starts: Ints, pairs: Pairs, compare: Callable[[Ints, Ints], Floats]
) -> Floats:
    """For each pair of nodes, the highest score of any two of their items; NaN where there is none."""
    pair, left = _items(source_starts, pairs.source)
    again, right = _items(target_starts, pairs.target[pair])
    best = group_max(pair[again], np.nan_to_num(compare(left[again], right), nan=-1), len(pairs), -1)
    return np.where(best < 0, np.nan, best.clip(max=1))


def items_of(starts: Ints, nodes: Ints) -> Ints:
    return _items(starts, nodes)[1]


def _items(starts: Ints, nodes: Ints) -> tuple[Ints, Ints]:
    return spans(starts[nodes], starts[nodes + 1] - starts[nodes])
