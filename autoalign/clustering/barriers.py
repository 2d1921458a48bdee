"""What keeps two clusters apart, however strong the links between them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from autoalign.clustering.agreements import hints_between
from autoalign.clustering.pool import Pool
from autoalign.core.pairs import Pairs
from autoalign.entities.rules import Agreement
from autoalign.settings import Settings


class Barriers:
    def __init__(self, pool: Pool, settings: Settings, rejected: Pairs) -> None:
        self._rejected = defaultdict(set)
        for start, end in zip(rejected.source.tolist(), rejected.target.tolist(), strict=True):
            self._rejected[start].add(end)
            self._rejected[end].add(start)
        self._agreements = [Agreement(hint, pool, pool) for hint in hints_between(pool, pool, settings.must_agree)]
        self._inputs = defaultdict(set)  # of each node, where no input may have two in a cluster
        for input, nodes in enumerate(pool.places if settings.cardinality == "one-to-one" else ()):
            for node in nodes.tolist():
                self._inputs[node].add(input)

    def part(self, left: Sequence[int], right: Sequence[int]) -> bool:
        if not (self._rejected or self._inputs or self._agreements):
            return False
        return self._has_rejection(left, right) or self._share_an_input(left, right) or self._disagree(left, right)

    def _has_rejection(self, left: Sequence[int], right: Sequence[int]) -> bool:
        return any(not self._rejected[node].isdisjoint(right) for node in left if node in self._rejected)

    def _share_an_input(self, left: Sequence[int], right: Sequence[int]) -> bool:
        if not self._inputs:
            return False
        taken = {input for node in left for input in self._inputs[node]}
        return any(not taken.isdisjoint(self._inputs[node]) for node in right)

    def _disagree(self, left: Sequence[int], right: Sequence[int]) -> bool:
        if not self._agreements:
            return False
        pairs = Pairs(np.repeat(left, len(right)), np.tile(right, len(left)))
        return not all(agreement.holds(pairs).all() for agreement in self._agreements)
