"""How far two entities' stated types agree, going by the aligned ones."""

from collections.abc import Sequence

import numpy as np

from autoalign.constants.amounts import RARE
from autoalign.core.arrays import Floats
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import cosines, rarity, weigh
from autoalign.entities.entities import Entities
from autoalign.entities.term_pairs import TermPair


class StatedTypes:
    def __init__(self, source: Entities, target: Entities, aligned: Sequence[TermPair]) -> None:
        left = source.has_types(pair.source for pair in aligned)
        self._right = target.has_types(pair.target for pair in aligned)
        # A type that nearly everything has, such as "thing", must not hide a clash between the others.
        weights = rarity(left, self._right) + RARE
        self._left = weigh(left, weights)
        self._totals = left @ weights, self._right @ weights

    def agreement(self, pairs: Pairs) -> Floats:
        """The share of the less typed end's aligned types that the other end has too; NaN if either has none."""
        shared = cosines(self._left, self._right, *pairs.ends)
        return shared / np.minimum(self._totals[0][pairs.source], self._totals[1][pairs.target]).clip(min=1e-9)
