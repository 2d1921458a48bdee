"""Adds the kinds of evidence up to log-odds."""

import os
from collections.abc import Iterator

import numpy as np

from autoalign.arrays import Floats
from autoalign.graph.entities import Entities
from autoalign.graph.names import across_scripts
from autoalign.matching.table import Table

_SHIFT = float(os.environ.get("ADAPT", 0))


class Fusion:
    def __init__(self, source: Entities, target: Entities, adaptive: bool) -> None:
        self._names = source.names, target.names
        self._sparseness = [
            (adaptive * (1 / (1 + side.degrees.clip(1)) - float(os.environ.get("MID", 0.25)))).astype(np.float32)
            for side in (source, target)
        ]

    def log_odds(self, table: Table) -> Floats:
        return sum((amounts for _, amounts in self.contributions(table)), np.zeros(len(table.pairs), np.float32))

    def contributions(self, table: Table) -> Iterator[tuple[str, Floats]]:
        source, target = table.pairs.source, table.pairs.target
        # Across scripts, a like spelling counts for a link, but an unlike one says nothing.
        floor = np.where(across_scripts(*self._names, source, target), np.float32(0), np.float32(-1))
        # The fewer edges an entity has, the more the other kinds count.
        shift = _SHIFT * np.maximum(self._sparseness[0][source], self._sparseness[1][target])
        for kind in table.evidence:
            amounts = table.scores[kind.name] - np.float32(kind.neutral)
            amounts[np.isnan(amounts)] = 0
            if kind.spelled:
                np.maximum(amounts, floor, out=amounts)
            amounts *= (
                kind.weight * (1 - shift * float(os.environ.get("ST", 0)))
                if kind.structural
                else kind.weight * (1 + shift)
            )
            yield kind.name, amounts
