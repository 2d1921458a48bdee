"""Looks up what pairs of nodes both have."""

import numpy as np

from autoalign.core.arrays import Ints, find, joint_keys, order_by, run_starts, spans
from autoalign.core.pairs import Pairs


class Index:
    """Items grouped by (node, column)."""

    def __init__(self, node: Ints, column: Ints, nodes: int) -> None:
        keys = joint_keys(node, column)
        self.order = order_by(node, column).astype(np.int32)
        self.starts = run_starts(keys[self.order]).astype(np.int32)
        self.sizes = np.diff(self.starts, append=np.int32(len(keys)))
        self.first = self.order[self.starts]  # one item of each group
        self.keys, self.node, self.column = keys[self.first], node[self.first], column[self.first].astype(np.int32)
        self.counts = np.bincount(self.node, minlength=nodes)
        self.offsets = np.cumsum(self.counts) - self.counts

    def join(self, other: "Index", pairs: Pairs) -> tuple[Ints, Ints, Ints]:
        """(pair, group here, group there) for each column in common. Walking the shorter row keeps hubs cheap."""
        is_shorter = self.counts[pairs.source] <= other.counts[pairs.target]
        pair, here, there = self._look_up(other, pairs.source, pairs.target, np.flatnonzero(is_shorter))
        also, far, near = other._look_up(self, pairs.target, pairs.source, np.flatnonzero(~is_shorter))
        return np.concatenate([pair, also]), np.concatenate([here, near]), np.concatenate([there, far])

    def _look_up(self, other: "Index", mine: Ints, theirs: Ints, which: Ints) -> tuple[Ints, Ints, Ints]:
        which = which[np.argsort(theirs[which], kind="stable")]  # searches in order stay in the CPU's cache
        at, here = spans(self.offsets[mine[which]], self.counts[mine[which]])
        there = find(other.keys, joint_keys(theirs[which][at], self.column[here]))
        found = np.flatnonzero(there >= 0)
        return which[at[found]], here[found], there[found]
