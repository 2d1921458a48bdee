"""From probabilities to the confidences that are reported, and where to cut a list of them."""

import numpy as np

from autoalign.core.arrays import Floats
from autoalign.scoring.constants import DECAY_OF_FALSE_PAIRS

MORE_LIKELY_THAN_NOT = 0.5


def confidences(probability: Floats, unseen: Floats) -> Floats:
    """Allow for false links of a sort that the decoys were too few to meet.

    `unseen` is how many links, as a share of all, one more offer to a decoy would have shown to be false.
    """
    probability = probability.clip(1e-30, 1)
    odds_against = (1 - probability) / probability
    return 1 / (1 + odds_against + unseen * odds_against**DECAY_OF_FALSE_PAIRS)


def threshold_for(confidence: Floats, precision: float) -> float:
    """The lowest threshold at which the links' mean confidence reaches `precision`."""
    values, counts = np.unique(confidence[confidence >= MORE_LIKELY_THAN_NOT], return_counts=True)
    values, counts = values[::-1], counts[::-1]
    enough = np.cumsum(values * counts) >= precision * np.cumsum(counts) - 1e-9
    if enough.all():
        return MORE_LIKELY_THAN_NOT
    return float(values[enough][-1]) if enough.any() else precision
