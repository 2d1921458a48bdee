"""From probabilities to the confidences that are reported, and where to cut a list of them."""

import numpy as np
from scipy.special import expit

from autoalign.constants.amounts import RARE
from autoalign.constants.scoring import DECAY_OF_FALSE_PAIRS
from autoalign.core.arrays import Floats
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT


def confidences(probability: Floats, unseen: Floats) -> Floats:
    """Allow for false links that the weights do not see. `unseen` is their share among links of even odds.

    They are those that the decoys count beyond what the probabilities admit, and those that they were too few to meet.
    """
    probability = probability.clip(1e-30, 1)
    odds_against = (1 - probability) / probability
    return 1 / (1 + odds_against + unseen * odds_against**DECAY_OF_FALSE_PAIRS)


def unseen_for(log_odds: Floats, false_links: float) -> float:
    """The `unseen` at which the confidences of the links among these pairs admit to so many false ones."""
    values, counts = np.unique(log_odds[log_odds > 0].round(1), return_counts=True)
    tried = np.arange(0, 1 + RARE, RARE)
    admitted = (1 - confidences(expit(values), tried[:, None])) @ counts
    return float(np.interp(false_links, admitted, tried)) if len(values) else 0.0


def threshold_for(confidence: Floats, precision: float) -> float:
    """The lowest threshold at which the links' mean confidence reaches `precision`."""
    values, counts = np.unique(confidence[confidence >= MORE_LIKELY_THAN_NOT], return_counts=True)
    values, counts = values[::-1], counts[::-1]
    enough = np.cumsum(values * counts) >= precision * np.cumsum(counts) - 1e-9
    if enough.all():
        return MORE_LIKELY_THAN_NOT
    return float(values[enough][-1]) if enough.any() else precision
