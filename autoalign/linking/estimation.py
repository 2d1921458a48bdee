"""From match weights to posteriors: estimate the prior, calibrate it, and weigh look-alikes and rivals."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from autoalign.core.arrays import Floats, Mask, rank_within
from autoalign.core.pairs import Pairs
from autoalign.entities.rules import Rules
from autoalign.linking.assignment import Assignment, Further, assign
from autoalign.linking.calibration import calibrating_shift, false_discovery_rate
from autoalign.linking.duplicates import Rates, duplicate_rates, further_odds
from autoalign.linking.model import Model
from autoalign.linking.prior import Prior

_LEAST_OVERLAP_WHILE_LEARNING = 0.15
_SURE = 2.0  # log-odds
_FIRST_OVERLAP, _FIRST_RATE_IN_ONE_INPUT = 0.25, 0.5
_OVERLAP_OF_FURTHER_PARTNERS = 0.2  # that nearly every entity has one partner says nothing about a second


class Estimator:
    """Fits the parts of the model that depend on the inputs as wholes, unless a model is `given`."""

    def __init__(self, rules: Rules, given: Model | None = None) -> None:
        self._rules, self._given = rules, given
        self._sizes = int(rules.matchable[0].sum()), int(rules.matchable[1].sum())
        self.smaller_side = int(self._sizes[1] < self._sizes[0])
        self.prior = Prior(min(self._sizes), max(self._sizes), rules.within_one_graph, rules.share)

    @property
    def free_rates(self) -> list[Rates]:
        """The directions in which answers may move the rates of duplicates."""
        if self._rules.within_one_graph:
            return [(1.0, 1.0)]
        return [] if self._rules.many_partners else [(1.0, 0.0), (0.0, 1.0)]

    def first_model(self) -> Model:
        if self._rules.within_one_graph:
            return Model(self.prior.log_odds(0), (_FIRST_RATE_IN_ONE_INPUT, _FIRST_RATE_IN_ONE_INPUT))
        source, target = self._rules.many_partners or (False, False)
        return Model(self.prior.at_overlap(_FIRST_OVERLAP), (float(source), float(target)))

    def generous_prior(self, model: Model) -> float:
        """One that no pair is lost by, though the model's own may yet rise."""
        return max(model.prior, self.prior.at_overlap(_FIRST_OVERLAP))

    def fit(
        self,
        model: Model,
        pairs: Pairs,
        weights: Floats,
        searched: tuple[Mask, Mask],
        corroborated: Callable[[], Mask],
        is_final: bool,
    ) -> Model:
        """`weights` are the pairs' total match weights, and `searched` the nodes that have looked for candidates.

        Until the last round the prior errs on the high side, or the evidence that needs links would never get any.
        """
        if self._given:
            model, prior, rates, shift = self._given, self._given.prior, self._given.duplicate_rates, 0.0
        elif self._rules.within_one_graph:
            prior, rates = self._fit_within_one_input(model, pairs, weights)
            shift = 0.0  # no runner-up is known to be false
        else:
            before = self.assign(model, pairs, weights + model.prior)
            rates = (
                model.duplicate_rates
                if self._rules.many_partners
                else duplicate_rates(before, self._sizes, corroborated())
            )
            prior = self.prior.fitted(weights[_best_of_both_ends(before)], len(self._rules.accepted))
            shift = self._calibrate(before.shifted(prior - model.prior), searched, rates)
        least = -np.inf if is_final else max(prior, self.prior.at_overlap(_LEAST_OVERLAP_WHILE_LEARNING))
        return replace(model, prior=max(prior + shift, least), duplicate_rates=rates)

    def discount(self, assignment: Assignment, searched: tuple[Mask, Mask]) -> Floats:
        """What each pair's log-odds lose to the false discovery rate. It unlinks none."""
        side = self.smaller_side
        entities = self._sizes[side] - len(self._rules.accepted)
        rate = 0.0 if self._rules.within_one_graph else false_discovery_rate(assignment, side, searched[side], entities)
        return -np.log1p(rate * np.expm1(assignment.posterior_log_odds.clip(min=0)))

    def assign(self, model: Model, pairs: Pairs, log_odds: Floats, answers: Floats | float = 0) -> Assignment:
        return assign(pairs, log_odds + answers, self.further(model, pairs, log_odds))

    def further(self, model: Model, pairs: Pairs, log_odds: Floats) -> Further:
        if self._rules.within_one_graph:
            return np.full(len(pairs), model.duplicate_rates[0]), np.full(len(pairs), model.duplicate_rates[1])
        if_asked = np.exp(min(self.prior.at_overlap(_OVERLAP_OF_FURTHER_PARTNERS) - model.prior, 0))
        source, target = (
            np.full(len(pairs), if_asked) if rate == 1 else further_odds(end, log_odds, rate)
            for end, rate in zip(pairs.ends, model.duplicate_rates, strict=True)
        )
        return source, target

    def _fit_within_one_input(self, model: Model, pairs: Pairs, weights: Floats) -> tuple[float, Rates]:
        """The rate is the share of the entities with a duplicate that have a second."""
        given_rivals = self.assign(model, pairs, weights + model.prior).posterior_log_odds - model.prior
        prior = self.prior.fitted(given_rivals[rank_within(pairs.source, weights) == 0], len(self._rules.accepted))
        partners = np.bincount(pairs.source[weights + prior > _SURE])
        rate = (np.count_nonzero(partners > 1) + 1) / (np.count_nonzero(partners) + 2)
        return prior, (rate, rate)

    def _calibrate(self, assignment: Assignment, searched: tuple[Mask, Mask], rates: Rates) -> float:
        side = self.smaller_side
        entities = self._sizes[side] - len(self._rules.accepted)
        # Where further partners were asked for they become links, and are not left among the runners-up.
        rate = 0.0 if self._rules.many_partners else rates[side]
        return calibrating_shift(assignment, side, searched[side], entities, rate)


def _best_of_both_ends(assignment: Assignment) -> Mask:
    is_best = assignment.winners()
    source, target = (end[is_best] for end in assignment.pairs.ends)
    log_odds = assignment.log_odds[is_best]
    is_best[is_best] = (rank_within(source, log_odds) == 0) & (rank_within(target, log_odds) == 0)
    return is_best
