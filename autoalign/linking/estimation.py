"""From match weights to posteriors: estimate the prior, calibrate it, and weigh look-alikes and rivals."""

from dataclasses import replace

import numpy as np

from autoalign.core.arrays import Floats, Mask, distinct, group_max, rank_within
from autoalign.core.pairs import Pairs
from autoalign.entities.rules import Rules
from autoalign.evidence.materials import Materials
from autoalign.linking.assignment import Assignment, Further, assign
from autoalign.linking.calibration import calibrating_shift, false_discovery_rate
from autoalign.linking.comparisons import Comparisons
from autoalign.linking.duplicates import (
    HIGHEST_RATE,
    Rates,
    are_copies,
    are_corroborated,
    further_odds,
    rate_by_corroboration,
    rates_by_ties,
)
from autoalign.linking.model import Model
from autoalign.linking.prior import Prior

_LEAST_OVERLAP_WHILE_LEARNING = 0.15
_SURE = 2.0  # log-odds
_FIRST_OVERLAP, _FIRST_RATE_IN_ONE_INPUT = 0.25, 0.5
_OVERLAP_OF_FURTHER_PARTNERS = 0.2  # that nearly every entity has one partner says nothing about a second


class Estimator:
    """Fits the parts of the model that depend on the inputs as wholes, unless a model is `given`."""

    def __init__(self, rules: Rules, materials: Materials, given: Model | None) -> None:
        self._rules, self._materials, self._given = rules, materials, given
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
        self, model: Model, compared: Comparisons, weights: Floats, searched: tuple[Mask, Mask], is_final: bool
    ) -> Model:
        """`weights` are the pairs' total match weights, and `searched` the nodes that have looked for candidates.

        Until the last round the prior errs on the high side, or the evidence that needs links would never get any.
        """
        if self._given:
            model, prior, rates, shift = self._given, self._given.prior, self._given.duplicate_rates, 0.0
        elif self._rules.within_one_graph:
            prior, rates = self._fit_within_one_input(model, compared.pairs, weights, are_copies(compared))
            shift = 0.0  # no runner-up is known to be false
        else:
            before = self.assign(model, compared.pairs, weights + model.prior)
            rates = model.duplicate_rates if self._rules.many_partners else self._fit_rates(model, before, compared)
            prior = self._fit_between_inputs(before, weights, rates)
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

    def _fit_rates(self, model: Model, found: Assignment, compared: Comparisons) -> Rates:
        """Further partners on one side would make ties on the other, so ties are counted without any."""
        one_to_one = assign(found.pairs, found.log_odds) if any(model.duplicate_rates) else found
        by_ties, corroborated = rates_by_ties(one_to_one, self._sizes), are_corroborated(self._materials, compared)
        source, target = (max(by_ties[side], rate_by_corroboration(found, side, corroborated), 0.0) for side in (0, 1))
        return min(source, HIGHEST_RATE), min(target, HIGHEST_RATE)

    def _fit_between_inputs(self, found: Assignment, weights: Floats, rates: Rates) -> float:
        """Each entity of the smaller input counts by its best pair. One that has rivals counts as a further partner."""
        end = found.pairs.ends[self.smaller_side]
        further = (further_odds(at, weights, rate) for at, rate in zip(found.pairs.ends, rates, strict=True))
        share_of_odds = np.where(_best_of_both_ends(found), 1, np.maximum(*further))
        rows = np.flatnonzero(share_of_odds)
        best = group_max(end[rows], weights[rows] + np.log(share_of_odds[rows]), end.max(initial=0) + 1, -np.inf)
        prior = replace(self.prior, duplicate_rate=0.0 if self._rules.many_partners else max(rates))
        return prior.fitted(best, len(self._rules.accepted))

    def _fit_within_one_input(self, model: Model, pairs: Pairs, weights: Floats, copies: Mask) -> tuple[float, Rates]:
        """The rate is the share of the entities with a duplicate that have a second."""
        given_rivals = self.assign(model, pairs, weights + model.prior).posterior_log_odds - model.prior
        best = given_rivals[rank_within(pairs.source, weights) == 0]
        prior = self.prior.fitted(best, len(self._rules.accepted), len(distinct(pairs.source[copies])))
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
