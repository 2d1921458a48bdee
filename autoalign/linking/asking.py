"""Active learning: which pairs to ask about next."""

import numpy as np
from scipy.special import expit, logit

from autoalign.core.arrays import Floats, Ints, blocks
from autoalign.core.candidates import Candidates
from autoalign.linking.answers import PRIOR_DEVIATION, by_sign, plausible, term_deviations
from autoalign.linking.comparisons import JUDGE, PRIOR

_ROUNDED = 2e-4  # this near to 0 or 1, a result's confidence no longer tells its log-odds
_SHORTLIST = 5000
_SETTLED = 5.0  # standard deviations from the cut
_BETWEEN_CHECKS, _FAR = 4, 4.0  # questions, and log-odds from the cut


def next_questions(found: Candidates, most: int) -> Ints:
    """The rows of the pairs that lie the fewest standard deviations from the cut, the most telling first.

    A pair's deviation is how far a refit might move it, so one with unusual evidence is asked from far off. Each
    question lessens that of the pairs like it, and no entity is asked about twice, so the questions differ.
    """
    order = np.argsort(found.pairs.keys)
    log_odds = _log_odds(found)
    rows = order[plausible(log_odds[order])]
    features = _features(found[rows])
    distances = np.abs(log_odds[rows]) / np.sqrt(1 + np.square(features).sum(axis=1))
    shortlist = np.argsort(distances, kind="stable")[: min(max(_SHORTLIST, 3 * most), np.sum(distances < _SETTLED))]
    rows, features = rows[shortlist], features[shortlist]

    pairs, margins, is_open = found.pairs[rows], np.abs(log_odds[rows]), np.ones(len(rows), bool)
    covariance, variances = np.eye(features.shape[1]), np.square(features).sum(axis=1)
    asked: list[int] = []
    while len(asked) < most and is_open.any():
        best = int(np.argmin(np.where(is_open, margins / np.sqrt(1 + variances), np.inf)))
        asked.append(best)
        is_open &= (pairs.source != pairs.source[best]) & (pairs.target != pairs.target[best])
        # The Laplace approximation of the posterior after this answer, with MacKay's moderated probability
        chance = expit(margins[best] / np.sqrt(1 + np.pi * variances[best] / 8))
        direction, gain = covariance @ features[best], 1 / (1 / (chance * (1 - chance)) + variances[best])
        covariance -= gain * np.outer(direction, direction)
        variances -= gain * np.square(features @ direction)
    return rows[asked]


def questions_with_checks(found: Candidates, most: int) -> Ints:
    """Of every ten, one is a sure link and one lies far below the cut, both drawn at random.

    So even a model that is far off gets both answers. Answers that are all alike would pass for a list, not a sample.
    """
    order = np.argsort(found.pairs.keys)
    log_odds = _log_odds(found)[order]
    linked = np.sort(log_odds[log_odds > 0])
    is_sure = log_odds >= linked[len(linked) // 2 :].min(initial=np.inf)
    is_far_below = (log_odds < -_FAR) & (log_odds > -2 * _FAR)
    sure, far_below = (np.random.default_rng(0).permutation(order[which]) for which in (is_sure, is_far_below))

    telling, rows = next_questions(found, most), []
    for turn, block in enumerate(blocks(len(telling), _BETWEEN_CHECKS)):
        checks = far_below if turn % 2 else sure
        rows += [*telling[block], *(checks[turn // 2 :][:1] if len(telling[block]) == _BETWEEN_CHECKS else ())]
    return np.array(list(dict.fromkeys(rows))[:most], np.intp)


def _log_odds(found: Candidates) -> Floats:
    of_terms = sum(found.evidence.values(), np.zeros(len(found.pairs)))
    return np.where(np.abs(found.confidence - 0.5) < 0.5 - _ROUNDED, logit(found.confidence), of_terms)


def _features(found: Candidates) -> Floats:
    """For each pair, how far one standard deviation of each parameter moves its log-odds."""
    kinds = [weights for name, weights in found.evidence.items() if name not in (PRIOR, JUDGE)]
    terms = by_sign(np.reshape(kinds, (len(kinds), len(found.pairs))))
    return np.column_stack([terms.T * term_deviations(terms), np.full(len(found.pairs), PRIOR_DEVIATION)])
