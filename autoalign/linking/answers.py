"""Answers about pairs, from a person or a judge. Each weighs on its own pair, and together they refit the model."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from autoalign.core.arrays import Floats, Ints, Mask, find
from autoalign.core.pairs import Pairs
from autoalign.linking.assignment import Assignment
from autoalign.linking.comparisons import LOOK_ALIKES
from autoalign.linking.duplicates import Rates
from autoalign.linking.estimation import Estimator
from autoalign.linking.model import DefaultWeights, Model

_DECISIVE = 200.0  # log-odds that outweigh any evidence
_MOST_TRUSTED = 4.6  # in a refit, even a person is wrong one time in a hundred
_MOST_LOPSIDED = 10  # answers of one kind for each of the other

# The standard deviations of the normal priors: in log-odds, for a term of its usual size, and for a rate's logarithm
PRIOR_DEVIATION, _TERM_DEVIATION, _RATE_DEVIATION = 1.5, 0.6, 1.5
_SMALLEST_TERM = 0.3
_RARE, _HIGHEST_RATE = 0.01, 0.99  # a rate of duplicates grows in proportion only from the first on
_IMPLAUSIBLE, _MOST_SAMPLED = -14.0, 50_000


@dataclass(frozen=True, eq=False)
class Answers:
    pairs: Pairs = field(default_factory=Pairs)
    weights: Floats = field(default_factory=lambda: np.zeros(0))  # the log-likelihood ratio of each, for a link
    teaching: Mask = field(default_factory=lambda: np.zeros(0, bool))  # these count in the refit

    @classmethod
    def decided(cls, accepted: Pairs, rejected: Pairs, teach: bool) -> "Answers":
        weights = np.repeat([_DECISIVE, -_DECISIVE], [len(accepted), len(rejected)])
        return cls(accepted + rejected, weights, np.full(len(weights), teach))

    def __add__(self, other: "Answers") -> "Answers":
        weights, teaching = np.append(self.weights, other.weights), np.append(self.teaching, other.teaching)
        return Answers(self.pairs + other.pairs, weights, teaching)

    @property
    def accepted(self) -> Pairs:
        return self.pairs[self.weights == _DECISIVE]

    @property
    def has_verdicts(self) -> bool:
        return bool((np.abs(self.weights) < _DECISIVE).any())

    def both_ways(self) -> "Answers":
        """Within one input a pair is scored in both directions, but must teach only once."""
        keys, first = np.unique(self.pairs.undirected().keys, return_index=True)
        once = Answers(self.pairs[first], self.weights[first], self.teaching[first])
        return once + Answers(once.pairs.turned(), once.weights, np.zeros(len(keys), bool))

    def on(self, pairs: Pairs) -> Floats:
        """What the answers add to the log-odds of these pairs, which are in order and include the answered ones."""
        added = np.zeros(len(pairs), np.float32)
        if len(self.pairs):
            added[find(pairs.keys, self.pairs.keys)] = self.weights
        return added


def is_fair_sample(accepted: int, rejected: int) -> bool:
    """Pairs that were picked for their answer, as in a list of known links, would distort the prior."""
    return 0 < max(accepted, rejected) <= _MOST_LOPSIDED * min(accepted, rejected)


@dataclass(frozen=True)
class Refit:
    """How answers change a model that was fitted without them."""

    coefficients: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    prior: float = 0.0
    log_rates: Rates = (0.0, 0.0)

    def of(self, model: Model) -> Model:
        source, target = (
            float(np.clip((rate + _RARE) * np.exp(change) - _RARE, 0, _HIGHEST_RATE)) if change else rate
            for rate, change in zip(model.duplicate_rates, self.log_rates, strict=True)
        )
        coefficients = {**model.coefficients, **self.coefficients}
        return Model(model.prior + self.prior, (source, target), coefficients)


def refit(
    answers: Answers, model: Model, found: Assignment, defaults: DefaultWeights, look_alikes: Floats, by: Estimator
) -> Refit:
    """The maximum a posteriori estimate in a logistic regression, with each pair's posterior log-odds as its offset.

    `found` must not rest on the answers. Its rivals are held fixed. No coefficient falls below 0.
    """
    rows = find(found.pairs.keys, answers.pairs[answers.teaching].keys)
    names = [*np.compress(defaults.refitted, defaults.names).tolist(), LOOK_ALIKES]

    def terms(rows: Ints) -> Floats:
        return by_sign(np.vstack([defaults[rows].values[defaults.refitted], look_alikes[rows]]))

    def slope_in_rates(direction: Rates) -> Floats:
        changed = by.assign(Refit(log_rates=direction).of(model), found.pairs, found.log_odds)
        return changed.posterior_log_odds[rows] - found.posterior_log_odds[rows]

    directions = by.free_rates
    features = np.vstack([terms(rows), np.ones(len(rows)), *map(slope_in_rates, directions)])
    of_terms = term_deviations(terms(plausible(found.posterior_log_odds)))
    deviations = np.concatenate([of_terms, [PRIOR_DEVIATION], np.full(len(directions), _RATE_DEVIATION)])
    least = np.append(-1 / of_terms, np.full(1 + len(directions), -np.inf))
    weights = answers.weights[answers.teaching].clip(-_MOST_TRUSTED, _MOST_TRUSTED)
    changes = deviations * _most_probable(features.T * deviations, found.posterior_log_odds[rows], weights, least)

    of_coefficients, (of_prior,), of_rates = np.split(changes, [len(of_terms), len(of_terms) + 1])
    in_favour, against = (1 + of_coefficients).clip(min=0).reshape(2, -1).tolist()
    source, target = (of_rates @ np.reshape(directions, (-1, 2))).tolist()
    return Refit(dict(zip(names, zip(in_favour, against, strict=True), strict=True)), float(of_prior), (source, target))


def _most_probable(features: Floats, offsets: Floats, weights: Floats, least: Floats) -> Floats:
    """Under a standard normal prior. An answer of weight w on a pair of probability p has likelihood p e^w + 1 - p."""

    def loss(parameters: Floats, weights: Floats) -> tuple[float, Floats]:
        log_odds = offsets + features @ parameters
        misfit = np.sum(np.logaddexp(0, log_odds) - np.logaddexp(0, log_odds + weights))
        gradient = (expit(log_odds) - expit(log_odds + weights)) @ features
        return misfit + parameters @ parameters / 2, gradient + parameters

    # Many rejections of sure links each look like a slip from here, so a second search starts by believing them.
    start, bounds = np.zeros(len(least)), [(low, None) for low in least]
    believing = np.where(weights == -_MOST_TRUSTED, -_DECISIVE, weights)
    starts = start, minimize(loss, start, (believing,), jac=True, bounds=bounds).x
    fits = (minimize(loss, first, (weights,), jac=True, bounds=bounds) for first in starts)
    best: Floats = min(fits, key=lambda fit: fit.fun).x
    return best


def by_sign(terms: Floats) -> Floats:
    """Each row twice: where it counts in favour of a link, then where it counts against."""
    return np.vstack([terms.clip(min=0), terms.clip(max=0)]).astype(float)


def plausible(log_odds: Floats) -> Ints:
    """The rows that a refit might turn into links, or evenly spaced ones if those are very many."""
    rows = np.flatnonzero(log_odds > _IMPLAUSIBLE)
    return rows[:: len(rows) // _MOST_SAMPLED + 1]


def term_deviations(terms: Floats) -> Floats:
    """Of each row's coefficient. A term that is usually small has more room to grow."""
    usual = np.sqrt(np.square(terms).sum(axis=1) / np.count_nonzero(terms, axis=1).clip(min=1))
    return _TERM_DEVIATION / np.maximum(usual, _SMALLEST_TERM)
