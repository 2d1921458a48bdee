"""Collective matching, round after round: the links of one round are evidence in the next."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from autoalign.core.arrays import Floats, rank_within, sums
from autoalign.core.candidates import Candidates
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT, Pairs, Posteriors
from autoalign.core.parallel import even_blocks, in_threads
from autoalign.core.progress import stage
from autoalign.evidence.identifiers import are_identified
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import Evidence
from autoalign.linking.answers import Answers, Refit, refit
from autoalign.linking.assignment import NEGLIGIBLE, Assignment, assign
from autoalign.linking.blocking import Blocking, worth_keeping
from autoalign.linking.comparisons import FALSE_DISCOVERIES, JUDGE, LOOK_ALIKES, PRIOR, RIVALS, Comparisons
from autoalign.linking.estimation import Estimator
from autoalign.linking.look_alikes import look_alike_weights
from autoalign.linking.model import DefaultWeights, Model
from autoalign.linking.namesakes import namesake_weights
from autoalign.linking.screening import screened
from autoalign.task import Task

_FEWEST_ROUNDS, _MOST_ROUNDS = 5, 20
_MANY_LINKS, _FEWEST_ROUNDS_WITH_MANY = 2000, 3  # so many teach the evidence all at once
_STEADY, _STEADY_IN_DEVIATIONS = 0.003, 0.1  # the change in the number of links at which the rounds end
_OPEN_ROUNDS = 2  # in these, every node looks for candidates; later, only those in doubt and a sample of the rest
_SETTLED = 0.95
_MANY_DUPLICATES = 0.02  # the rate from which linked nodes go on looking for further partners
_TEMPERATURE = 2.0
_LIKELY, _FEWEST_TO_LEARN_FROM = 0.1, 200
_PAIRS_A_BLOCK = 1 << 15


class Matcher:
    _assignment: Assignment
    _look_alikes: Floats

    def __init__(self, task: Task, materials: Materials, evidence: Sequence[Evidence]) -> None:
        self._task, self._materials, self._evidence = task, materials, list(evidence)
        self._blocking = Blocking((task.source.size, task.target.size), task.settings.seed)
        self._compared = Comparisons(within_one_input=task.rules.within_one_graph)
        self._estimator = Estimator(task.rules, materials, task.model)
        self._posteriors = Posteriors(task.rules.accepted, np.ones(len(task.rules.accepted)))
        self._rounds = 0
        self._answers, self._refit = Answers(), Refit()
        self._unsupervised = self.model = self._estimator.first_model()
        self.rules = task.rules

    def run(self) -> Posteriors:
        """Until the number of links settles."""
        with stage("Matching") as advance:
            for _ in range(_MOST_ROUNDS):
                before = len(self._posteriors.links)
                self._compare()
                self._estimate(is_final=False)
                self._feed_back()
                self._rounds += 1
                advance(1)
                change = abs(len(self._posteriors.links) - before)
                is_steady = change <= max(_STEADY * before, _STEADY_IN_DEVIATIONS * np.sqrt(before))
                if is_steady and self._rounds >= (_FEWEST_ROUNDS_WITH_MANY if before > _MANY_LINKS else _FEWEST_ROUNDS):
                    break
        self._estimate(is_final=True)
        return self._posteriors

    def learn(self, answers: Answers) -> Posteriors:
        """Weigh the last round's candidates again, with these answers in place of any earlier ones.

        The evidence must not have run on since earlier answers: it would then favour the very pairs that were accepted.
        """
        self._compared.add(Pairs.union(answers.pairs))
        self._answers, self._refit = Answers(), Refit()
        weights = self._total_weights(self._compared, self._unsupervised)
        if answers.teaching.any():
            self._weigh(weights)
            defaults = self._defaults(self._compared)
            self._refit = refit(answers, self.model, self._assignment, defaults, self._look_alikes, self._estimator)
        self._answers = answers
        self._weigh(weights)
        self._feed_back()
        return self._posteriors

    def candidates(self, further: Pairs) -> Candidates:
        """The last round's candidates. The `further` ones are only ranked among them, and change nothing."""
        found, terms = self._assignment, self._terms(self._compared)
        terms[LOOK_ALIKES] = self._look_alikes.astype(np.float16)
        if self._answers.has_verdicts:
            terms[JUDGE] = self._answers.on(found.pairs).astype(np.float16)
        terms[RIVALS] = (found.posterior_log_odds - found.log_odds).astype(np.float16)
        is_sure = are_identified(self._compared.scores, len(found.pairs))
        discount = self._estimator.discount(found, self._blocking.searched) * ~is_sure
        terms[FALSE_DISCOVERIES] = discount.astype(np.float16)
        confidence = expit(found.posterior_log_odds + discount)
        scored = Candidates(found.pairs, found.to_source, confidence, found.winners(), terms)
        scored = scored[worth_keeping(found) | found.pairs.among(self._answers.pairs)]
        if len(further := further[self.rules.allow(further) & ~further.among(scored.pairs)]):
            scored = Candidates.concatenated([scored, self._among_rivals(further)])
        pairs = Pairs(*(end.astype(np.int32) for end in scored.pairs.ends))
        return replace(scored, pairs=pairs)[self.rules.can_link(pairs)]

    def decided(self, accepted: Pairs, rejected: Pairs) -> Candidates:
        """The pairs that the user accepted or rejected, as the evidence alone would have them."""
        compared = Comparisons(self._compared.evidence, Pairs.union(accepted, rejected))
        log_odds = self._log_odds(compared)
        is_accepted = compared.pairs.among(accepted)
        return Candidates(compared.pairs, log_odds, expit(log_odds), is_accepted, self._terms(compared))

    def _compare(self) -> None:
        """Let the evidence learn from the last round, propose candidates and score them."""
        compared, earlier = self._compared, self._compared.evidence
        if self._rounds:
            compared.keep(worth_keeping(self._assignment))
            del self._assignment  # it is of the rows before the pruning, and takes much memory
        if has_news := self._rounds > 0 or len(self.rules.accepted) > 0:
            self._materials.update(self._posteriors)
        compared.use([*self._materials.field_pairs.evidence, *self._evidence])
        changed = [
            kind for kind in compared.evidence if (has_news and kind.update(self._posteriors)) or kind not in earlier
        ]
        settled = self._posteriors.pairs[(self._posteriors.probability > _SETTLED) & (self._rounds >= _OPEN_ROUNDS)]
        pairs = self._blocking.candidates(compared.evidence, changed, self.rules, settled)
        prior, side = self._estimator.generous_prior(self.model), self._estimator.smaller_side
        pairs = screened(
            pairs[~pairs.among(compared.pairs)],
            compared,
            lambda some: self._total_weights(some, self.model) + prior,
            side,
        )
        if self.rules.within_one_graph:
            pairs = Pairs.union(pairs, pairs.turned())
        compared.rescore(changed, np.arange(len(compared.pairs)))
        compared.add(Pairs.union(pairs, self._answers.pairs) if len(self._answers.pairs) else pairs)

    def _estimate(self, is_final: bool) -> None:
        weights = self._total_weights(self._compared, self._unsupervised)
        self._unsupervised = self._fitted(self._unsupervised, weights, is_final)
        self._weigh(weights, is_final)

    def _fitted(self, model: Model, weights: Floats, is_final: bool) -> Model:
        return self._estimator.fit(model, self._compared, weights, self._blocking.searched, is_final)

    def _weigh(self, weights: Floats, is_final: bool = True) -> None:
        """Under the unsupervised model, whose total `weights` these are, and then with any answers."""
        pairs, model = self._compared.pairs, self._unsupervised
        found = self._estimator.assign(model, pairs, weights + model.prior)
        self._look_alikes = look_alike_weights(self._materials, self._compared, found)
        self._look_alikes += namesake_weights(self._materials, self._compared, found)
        if self.rules.within_one_graph and self._look_alikes.any():
            # Nothing calibrates this prior, so it must not count look-alikes as duplicates.
            model = self._fitted(model, weights + self._look_alikes, is_final)
        if len(self._answers.pairs):
            model = self._refit.of(model)
            self._look_alikes *= model.coefficients_of(LOOK_ALIKES)[1]
            log_odds = self._total_weights(self._compared, model) + model.prior + self._look_alikes
            found = self._estimator.assign(model, pairs, log_odds, self._answers.on(pairs))
        elif self._look_alikes.any():
            found = self._estimator.assign(model, pairs, weights + model.prior + self._look_alikes)
        self.model, self._assignment = model, found
        source, target = (rate > _MANY_DUPLICATES or self.rules.within_one_graph for rate in model.duplicate_rates)
        self.rules = replace(self.rules, many_partners=(source, target))

    def _feed_back(self) -> None:
        """A mistake that is believed gathers its neighbours and defends itself, so the log-odds are tempered."""
        found, accepted = self._assignment, self.rules.accepted + self._answers.accepted
        least = np.sort(found.probability)[-_FEWEST_TO_LEARN_FROM:][:1].sum()
        near = np.flatnonzero(found.probability >= min(NEGLIGIBLE, least))
        pairs, probability = found.pairs[near], found.probability[near]
        source, target = (
            odds[near] ** (1 / _TEMPERATURE)
            for odds in self._estimator.further(self.model, found.pairs, found.log_odds - self._answers.on(found.pairs))
        )
        tempered = assign(pairs, found.log_odds[near] / _TEMPERATURE, (source, target)).probability
        is_best = (rank_within(pairs.source, probability) == 0) & (rank_within(pairs.target, probability) == 0)
        is_best &= not self.rules.within_one_graph  # its fields are paired from the start
        kept = (is_best & (probability >= min(_LIKELY, least))) | (probability > MORE_LIKELY_THAN_NOT)
        kept &= ~pairs.among(self._answers.accepted)
        believed = np.minimum(probability, tempered)[kept]
        self._posteriors = Posteriors(pairs[kept] + accepted, np.append(believed, np.ones(len(accepted))))

    def _among_rivals(self, pairs: Pairs) -> Candidates:
        """Pairs that took no part in the assignment get what their ends have left."""
        compared, found = Comparisons(self._compared.evidence, pairs), self._assignment
        sizes = self._task.source.size, self._task.target.size
        source_is_free, target_is_free = (
            -np.log1p(sums(end, np.exp(message), size))[own]
            for end, message, size, own in zip(
                found.pairs.ends, found.messages, sizes, compared.pairs.ends, strict=True
            )
        )
        to_source = self._log_odds(compared) + target_is_free
        terms = self._terms(compared) | {RIVALS: (source_is_free + target_is_free).astype(np.float16)}
        return Candidates(
            compared.pairs, to_source, expit(to_source + source_is_free), np.zeros(len(pairs), bool), terms
        )

    def _terms(self, compared: Comparisons) -> dict[str, Floats]:
        terms = self.model.match_weights(self._defaults(compared))
        terms[PRIOR] = np.full(len(compared.pairs), self.model.prior)
        return {name: weights.astype(np.float16) for name, weights in terms.items()}

    def _log_odds(self, compared: Comparisons) -> Floats:
        return self._total_weights(compared, self.model) + self.model.prior

    def _total_weights(self, compared: Comparisons, model: Model) -> Floats:
        """Block by block, so that the weights of all kinds and pairs are never held at once."""
        blocks = even_blocks(len(compared.pairs), _PAIRS_A_BLOCK) or [slice(0)]
        return np.concatenate(in_threads(lambda rows: model.total_weights(self._defaults(compared, rows)), blocks))

    def _defaults(self, compared: Comparisons, rows: slice = slice(None)) -> DefaultWeights:
        task = self._task
        return DefaultWeights.of(compared, task.source, task.target, task.settings.adaptive_weights, rows)
