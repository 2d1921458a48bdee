"""Screening, a cascade of two steps: where candidates are many, one quick comparison turns the hopeless ones away."""

from collections.abc import Callable

import numpy as np

from autoalign.core.arrays import Floats, group_max
from autoalign.core.pairs import Pairs
from autoalign.evidence.words import Words
from autoalign.linking.comparisons import Comparisons

_MANY_PAIRS, _SAMPLE, _SAMPLE_OF_BEST = 100_000, 10_000, 500
_PLAUSIBLE = -2.0  # log-odds, under a generous prior
_FEWEST_PLAUSIBLE = 100  # in the sample; with fewer, the model has yet to learn what a link looks like
_SHARE_LOST, _MARGIN = 0.002, 0.8  # of the plausible pairs that fall below the cut, and by which that is lowered


def screened(pairs: Pairs, compared: Comparisons, log_odds: Callable[[Comparisons], Floats], side: int) -> Pairs:
    """A sample is compared in full, and shows how alike the whole records of a plausible pair are at the least.

    Between two inputs, whose fields may yet have to be paired, each node of one `side` keeps its best candidate.
    """
    words = next((kind for kind in compared.evidence if kind.name == Words.name), None)
    if not words or len(pairs) < _MANY_PAIRS:
        return pairs
    scores = Comparisons([words], pairs).scores[words.name].astype(np.float32)
    scores, end = np.nan_to_num(scores, nan=1), pairs.ends[side]
    is_best = scores == group_max(end, scores, end.max() + 1)[end]
    best = pairs[is_best]  # where links are few, a random sample alone would hold none
    of_best = _SAMPLE_OF_BEST * (2 if compared.within_one_input else 1)  # there, a link is listed for only one end
    sample = Comparisons(compared.evidence, Pairs.union(_spaced(pairs, _SAMPLE), _spaced(best, of_best)))
    of_plausible = np.nan_to_num(sample.scores[words.name][log_odds(sample) > _PLAUSIBLE])
    if len(of_plausible) < _FEWEST_PLAUSIBLE:
        return pairs
    cut = _MARGIN * np.quantile(of_plausible, _SHARE_LOST)
    return pairs[(scores >= cut) | (is_best & (not compared.within_one_input))]


def _spaced(pairs: Pairs, most: int) -> Pairs:
    return pairs[:: len(pairs) // most + 1]
