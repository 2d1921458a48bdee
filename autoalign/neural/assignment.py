"""The classic ways to choose links among scored candidates. Each gives the rows that it chooses."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from autoalign.core.arrays import Floats, Ints, mutual_best, rank_within
from autoalign.core.pairs import Pairs

_TEMPERATURE, _SWEEPS = 0.02, 200


def greedy(pairs: Pairs, gains: Floats) -> Ints:
    """Each source takes its best target, taken or not."""
    return np.flatnonzero(rank_within(pairs.source, gains) == 0)


def mutual(pairs: Pairs, gains: Floats) -> Ints:
    return mutual_best(pairs.source, pairs.target, gains)


def stable(pairs: Pairs, gains: Floats) -> Ints:
    """Both sides rank by the same scores, so the stable marriage is: best pair first, while both ends are free."""
    order = np.argsort(-gains, kind="stable")
    sources, targets = pairs.source.tolist(), pairs.target.tolist()
    taken_sources, taken_targets, chosen = set(), set(), []
    for row in order.tolist():
        if sources[row] not in taken_sources and targets[row] not in taken_targets:
            taken_sources.add(sources[row])
            taken_targets.add(targets[row])
            chosen.append(row)
    return np.array(chosen, np.int64)


def hungarian(pairs: Pairs, gains: Floats) -> Ints:
    """The one-to-one links of the greatest total gain. Each source has a column of its own for staying unlinked."""
    sources, row = np.unique(pairs.source, return_inverse=True)
    targets, column = np.unique(pairs.target, return_inverse=True)
    alone = np.arange(len(sources))
    # The solver takes a zero for no edge, and can loop for ever on rounding errors, so it gets positive integers.
    weights = np.append(np.round(gains * 1e6), np.zeros(len(sources))) + 1
    places = np.append(row, alone).astype(np.int32), np.append(column, len(targets) + alone).astype(np.int32)
    _, partner = min_weight_full_bipartite_matching(csr_array((weights, places)), maximize=True)
    return np.flatnonzero(partner[row] == column)


def sinkhorn(pairs: Pairs, gains: Floats) -> Ints:
    """Scales rows and columns in turn until each, with its share for staying unlinked, sums to one."""
    kernel = np.exp(gains.astype(float) / _TEMPERATURE)
    target_scale = np.ones(pairs.target.max() + 1)
    for _ in range(_SWEEPS):
        source_scale = 1 / (1 + np.bincount(pairs.source, kernel * target_scale[pairs.target]))
        target_scale = 1 / (1 + np.bincount(pairs.target, kernel * source_scale[pairs.source]))
    plan = kernel * source_scale[pairs.source] * target_scale[pairs.target]
    best = mutual(pairs, plan)
    share_unlinked = source_scale[pairs.source[best]]
    return best[plan[best] >= share_unlinked]


_STRATEGIES: dict[str, Callable[[Pairs, Floats], Ints]] = {
    strategy.__name__: strategy for strategy in (greedy, mutual, stable, hungarian, sinkhorn)
}


def assign(strategy: str, pairs: Pairs, gains: Floats) -> Ints:
    """`gains` says how much better each link is than leaving its ends unlinked; a negative one is never chosen."""
    worthwhile = np.flatnonzero(gains >= 0)
    if not len(worthwhile):
        return worthwhile
    chosen = _STRATEGIES[strategy](pairs[worthwhile], gains[worthwhile])
    return worthwhile[chosen]
