"""Adds the kinds of evidence up to log-odds."""

from collections.abc import Iterator

import numpy as np

from autoalign.comparing.table import Table
from autoalign.core.arrays import Floats
from autoalign.describing.entities import Entities
from autoalign.describing.names import across_scripts


class Fusion:
    def __init__(self, source: Entities, target: Entities, adaptive: bool) -> None:
        self._names = source.names, target.names
        # The fewer edges an entity has, the more weight shifts from structure to the other kinds; at three, none.
        self._shifts = [
            (adaptive * (0.5 / (1 + side.degrees.clip(1)) - 0.125)).astype(np.float32) for side in (source, target)
        ]

    def log_odds(self, table: Table) -> Floats:
        total = np.zeros(len(table.pairs), np.float32)
        for _, amounts in self.contributions(table):
            total += amounts
        return total

    def contributions(self, table: Table) -> Iterator[tuple[str, Floats]]:
        source, target = table.pairs.source, table.pairs.target
        # Across scripts, a like spelling counts for a link, but an unlike one says nothing.
        floor = np.where(across_scripts(*self._names, source, target), np.float32(0), np.float32(-1))
        shift = np.maximum(self._shifts[0][source], self._shifts[1][target])
        factors = {True: 1 - shift, False: 1 + shift}
        for kind in table.evidence:
            amounts = table.scores[kind.name].astype(np.float32)
            amounts -= np.float16(kind.neutral)
            amounts[np.isnan(amounts)] = 0
            if kind.spelled:
                np.maximum(amounts, floor, out=amounts)
            amounts *= factors[kind.structural]
            amounts *= kind.weight
            yield kind.name, amounts
