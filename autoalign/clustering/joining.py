"""Joins scored pairs into clusters: the best supported first, each time judging two clusters as wholes."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from autoalign.core.arrays import Floats, Mask, mask_of, sums
from autoalign.core.candidates import Candidates
from autoalign.core.components import component_labels
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT, Pairs

Barrier = Callable[[Sequence[int], Sequence[int]], bool]  # whether two clusters must stay apart

_LEAST_SUPPORT, _SURE = 0.01, 0.999
_TIED = 0.49  # the most that a pair counts for if its run could not prefer it to a rival
_WEIGHT_OF_DOUBT = 2 / 3  # a missing link may only mean that two records have few fields in common
_ENOUGH_PARTNERS = 4  # a run scores only each entity's best few, so in a large cluster most pairs have no score


def join(found: Candidates, accepted: Pairs, are_parted: Barrier) -> Candidates:
    """The links are the likely pairs within a cluster.

    None is surer than the join that brought its ends together, so a threshold undoes exactly the joins below it.
    """
    support = _Joiner(found, accepted, are_parted).run()
    chosen = (support > 0) & (found.confidence >= np.minimum(support, MORE_LIKELY_THAN_NOT))
    confidence = np.where(chosen, np.minimum(found.confidence, support), found.confidence)
    return replace(found, confidence=confidence, chosen=chosen)[~found.pairs.among(accepted)]


@dataclass(eq=False, slots=True)
class _Border:
    """The scored pairs between two clusters."""

    rows: list[int] = field(default_factory=list)
    total: float = 0.0  # of their probabilities
    best: float = 0.0


@dataclass(eq=False, slots=True)
class _Cluster:
    members: list[int]
    borders: dict["_Cluster", _Border] = field(default_factory=dict)


class _Joiner:
    def __init__(self, found: Candidates, accepted: Pairs, are_parted: Barrier) -> None:
        self._are_parted = are_parted
        self._support = np.zeros(len(found.pairs))
        rows = np.flatnonzero(found.confidence >= _LEAST_SUPPORT)
        probabilities = np.where(found.chosen, found.confidence, found.confidence.clip(max=_TIED))
        is_plain = _need_no_vote(found.pairs[rows], probabilities[rows], accepted, are_parted)
        self._support[rows[is_plain]] = probabilities[rows[is_plain]]
        rows = rows[~is_plain]

        pairs = found.pairs[rows] + accepted
        self._cluster_of = {node: _Cluster([node]) for node in np.union1d(pairs.source, pairs.target).tolist()}
        self._queue: list[tuple[float, int, int]] = []  # less the support, and a member of each cluster

        columns = rows, found.pairs.source[rows], found.pairs.target[rows], probabilities[rows]
        for row, start, end, probability in zip(*(column.tolist() for column in columns), strict=True):
            left, right = self._cluster_of[start], self._cluster_of[end]
            left.borders[right] = right.borders[left] = _Border([row], probability, probability)
            self._queue.append((-probability, start, end))
        heapq.heapify(self._queue)
        for start, end in zip(accepted.source.tolist(), accepted.target.tolist(), strict=True):
            if self._cluster_of[start] is not self._cluster_of[end]:
                self._merge(self._cluster_of[start], self._cluster_of[end], 1.0)

    def run(self) -> Floats:
        """For each pair, the support with which its ends came together, or 0."""
        lowest = 1.0
        while self._queue:
            offered, start, end = heapq.heappop(self._queue)
            left, right = self._cluster_of[start], self._cluster_of[end]
            if left is right:
                continue
            if _support(left, right) < -offered:  # one of them has grown since
                self._offer(left, right)
            elif not self._are_parted(left.members, right.members):
                lowest = min(lowest, -offered)
                self._merge(left, right, lowest)
        return self._support

    def _offer(self, left: _Cluster, right: _Cluster) -> None:
        if (support := _support(left, right)) >= _LEAST_SUPPORT:
            heapq.heappush(self._queue, (-support, left.members[0], right.members[0]))

    def _merge(self, left: _Cluster, right: _Cluster, support: float) -> None:
        small, large = (left, right) if len(left.members) <= len(right.members) else (right, left)
        if between := large.borders.pop(small, None):
            del small.borders[large]
            for row in between.rows:
                self._support[row] = support
        large.members += small.members
        self._cluster_of.update(dict.fromkeys(small.members, large))
        for other, border in small.borders.items():
            del other.borders[small]
            shared = other.borders[large] = large.borders.setdefault(other, _Border())
            shared.rows += border.rows
            shared.total += border.total
            shared.best = max(shared.best, border.best)
            self._offer(large, other)


def _need_no_vote(pairs: Pairs, probabilities: Floats, accepted: Pairs, are_parted: Barrier) -> Mask:
    """Most clusters have no other candidates, and are a single pair or have a sure link between each two members."""
    ends = (pairs + accepted).ends
    component = component_labels(*ends, np.max(ends, initial=0) + 1)
    sizes, of_pairs = np.bincount(component), component[pairs.source]
    sure_links = sums(of_pairs, (probabilities >= _SURE) | (sizes[of_pairs] == 2), len(sizes))
    is_plain = (sure_links == sizes * (sizes - 1) // 2) & ~mask_of(component[accepted.source], len(sizes))
    plain = pairs[is_plain[of_pairs]]
    is_parted = np.fromiter(map(are_parted, *(end[:, None].tolist() for end in plain.ends)), bool)
    is_plain[component[plain.source[is_parted]]] = False
    return is_plain[of_pairs]


def _support(left: _Cluster, right: _Cluster) -> float:
    """The pairs between two clusters vote by their probabilities. One that was not scored votes against."""
    sizes = len(left.members), len(right.members)
    border, votes = left.borders[right], min(sizes) * min(max(sizes), _ENOUGH_PARTNERS)
    against = _WEIGHT_OF_DOUBT * max(votes - border.total, 0)
    return min(border.total / (border.total + against), border.best)
