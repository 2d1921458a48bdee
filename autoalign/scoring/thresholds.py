"""Where to cut a list of links whose confidences are probabilities."""

import numpy as np

from autoalign.core.arrays import Floats

_LOWEST, _LEAST_PRECISION = 0.3, 0.8


def own_threshold(probabilities: Floats) -> float:
    """A link raises the expected F1 if its probability is above half that F1. Mostly doubtful links are no result."""
    ordered = np.sort(probabilities)[::-1]
    best_f1 = (2 * np.cumsum(ordered) / (np.arange(1, len(ordered) + 1) + ordered.sum())).max(initial=0)
    threshold = max(round(float(best_f1) / 2, 2), _LOWEST)
    return threshold_for(probabilities, _LEAST_PRECISION, threshold)


def threshold_for(probabilities: Floats, precision: float, at_least: float) -> float:
    """The lowest threshold at which the links' mean probability reaches `precision`."""
    values, counts = (part[::-1] for part in np.unique(probabilities[probabilities >= at_least], return_counts=True))
    enough = np.cumsum(values * counts) >= precision * np.cumsum(counts) - 1e-9
    if enough.all():
        return at_least
    return float(values[enough][-1]) if enough.any() else precision
