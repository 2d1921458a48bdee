"""Calibration against an empirical null, as in target-decoy analysis. It needs no labels.

An entity that has its partner goes on looking for one. Its runner-up is false, and shows what an entity with no
partner is offered. So the entities' best candidates are a mixture of that null and of true links.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from autoalign.core.arrays import Floats, Mask, group_max, mask_of
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT
from autoalign.linking.assignment import Assignment

_SHIFT_DEVIATION, _RATIO_DEVIATION = 1.5, 1.2  # of the normal priors, in log-odds
_LEAST_UNLINKED = 0.1  # however complete the links seem, some kinds of entity may have no partners
_TRUE_RUNNERS_UP = 0.007  # some are duplicates of the partner, and no single one may ruin the fit
_MOST_EVIDENCE = 250  # in entities: the null stands in only roughly, so more of them prove little more
_LOWEST_QUANTILE, _LOWEST_LOG_ODDS = 0.3, -5.0  # below these, blocking decides which candidates there are
_SURE = 4.0  # log-odds
_PRIOR_SURE_RUNNERS_UP = 0.7  # pseudo-count: a small null rules out little
_HIGHEST_RATE = 0.2
_BINS = np.arange(-20, 40, 0.25)


def calibrating_shift(assignment: Assignment, side: int, searched: Mask, entities: int, duplicate_rate: float) -> float:
    """The change of all log-odds that best explains how many best candidates there are for each runner-up.

    At log-odds x, there are ratio × (1 + e^(x + shift)). The ratio is that of the unlinked entities to the runners-up.
    """
    best, runners_up, is_linked = _offers(assignment, side, searched)
    if not len(runners_up):
        return 0.0
    lowest = max(float(np.quantile(runners_up, _LOWEST_QUANTILE)), _LOWEST_LOG_ODDS)
    observed, null = (np.histogram(x[x > lowest].clip(max=_BINS[-1]), _BINS)[0] for x in (best, runners_up))
    log_odds, tempering = (_BINS[:-1] + _BINS[1:]) / 2, 1 / (1 + observed.sum() / _MOST_EVIDENCE)
    counted_ratio = max(entities - is_linked.sum(), _LEAST_UNLINKED * entities) / len(runners_up)

    def loss(departures: Floats) -> float:
        """Of the shift and of the ratio from their defaults, in standard deviations."""
        shifted = log_odds + departures[0] * _SHIFT_DEVIATION
        ratio = counted_ratio * np.exp(departures[1] * _RATIO_DEVIATION)
        odds_of_null = expit(-shifted) / ratio + (_TRUE_RUNNERS_UP + duplicate_rate) * expit(shifted)
        misfit = observed @ np.log1p(odds_of_null) + null @ np.log1p(1 / odds_of_null)
        return float(tempering * misfit + departures @ departures / 2)

    return float(minimize(loss, np.zeros(2), bounds=[(-8, 8)] * 2).x[0] * _SHIFT_DEVIATION)


def false_discovery_rate(assignment: Assignment, side: int, searched: Mask, entities: int) -> float:
    """The share of links that seem sure and are false. An entity with no partner has one as often as a runner-up is."""
    _, runners_up, is_linked = _offers(assignment, side, searched)
    share = (np.count_nonzero(runners_up > _SURE) + _PRIOR_SURE_RUNNERS_UP) / (len(runners_up) + 1)
    false = share * max(entities - int(is_linked.sum()), 0)
    return min(float(false / (is_linked.sum() + 1)), _HIGHEST_RATE)


def _offers(assignment: Assignment, side: int, searched: Mask) -> tuple[Floats, Floats, Mask]:
    """The log-odds of each node's best candidate, those of the linked nodes' runners-up, and which are linked."""
    end, offers = assignment.pairs.ends[side], assignment.messages[side]
    is_link = assignment.probability > MORE_LIKELY_THAN_NOT
    is_linked = mask_of(end[is_link], len(searched))
    best = group_max(end, offers, len(searched), _BINS[0] - 1)
    runners_up = group_max(end[~is_link], offers[~is_link], len(searched), _BINS[0] - 1)[is_linked & searched]
    return best, runners_up, is_linked
