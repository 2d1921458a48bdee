"""The prior log-odds of a pair, from how far the inputs overlap."""

from dataclasses import dataclass

import numpy as np

from autoalign.core.arrays import Floats

# Like the default weights, these come from a fit to the reference links of many tasks.
_BASE, _SLOPE_OF_SMALLER, _SLOPE_OF_LARGER = -3.4, 2.1, 4.0
_BASE_IN_ONE_INPUT, _SLOPE_IN_ONE_INPUT = -3.4, 1.0
_SLOPE_OF_SIZE, _USUAL_SIZE = -0.8, 3000
_LEAST_SIZE = 300  # the fit saw no smaller inputs
_PRIOR_ENTITIES, _PRIOR_OVERLAP = 4, 0.6  # pseudo-counts, which serve a list of one
_PRIOR_UNLINKED = 50  # pseudo-count: that a few entities all have partners does not pair off the last two
_STEPS = 8


@dataclass(frozen=True)
class Prior:
    """It grows with the share of each input that is linked, and falls with the number of candidates."""

    smaller: int
    larger: int
    is_one_input: bool = False
    share: float = 1.0  # of the whole inputs; a shard draws its look-alikes from all of them
    duplicate_rate: float = 0.0  # a partner that may be shared is not taken from the other entities

    def log_odds(self, links: float) -> float:
        overlap = (links + _PRIOR_ENTITIES * _PRIOR_OVERLAP) / (self.smaller + _PRIOR_ENTITIES)
        overlap = min(overlap, 1)
        of_size = _SLOPE_OF_SIZE * np.log(max(self.larger / self.share, _LEAST_SIZE) / _USUAL_SIZE)
        if self.is_one_input:
            return float(_BASE_IN_ONE_INPUT + _SLOPE_IN_ONE_INPUT * np.log(overlap) + of_size)
        of_larger = (1 - self.duplicate_rate) * overlap * self.smaller / (self.larger + _PRIOR_UNLINKED)
        return float(_BASE + _SLOPE_OF_SMALLER * np.log(overlap) + _SLOPE_OF_LARGER * of_larger + of_size)

    def at_overlap(self, overlap: float) -> float:
        return self.log_odds(overlap * self.smaller)

    def fitted(self, weights: Floats, known: int, copies: int = 0) -> float:
        """The prior that gives as many links as it assumes.

        `weights` are the total match weights of the pairs that beat their rivals. Only pairs that are more likely than
        not count: very many unlikely ones would add up to an overlap that is not there.
        Within one input it starts from the entities that have `copies`, as namesakes would sustain a higher one.
        """
        links = copies if self.is_one_input else self.smaller // 2
        for _ in range(_STEPS):
            links = known + int(np.count_nonzero(weights + self.log_odds(links) > 0))
        return self.log_odds(links)
