"""Matching round after round: the links of one round are evidence in the next."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from autoalign.comparing.protocol import Evidence
from autoalign.comparing.table import Table
from autoalign.core.arrays import Floats, Ints, group_max, mask_of, mutual_best, rank_within
from autoalign.core.candidates import Candidates
from autoalign.core.pairs import Beliefs, Pairs
from autoalign.describing.rules import Rules
from autoalign.progress import stage
from autoalign.scoring.fusion import Fusion
from autoalign.scoring.prior import Prior
from autoalign.scoring.propagation import propagate

_FEWEST_ROUNDS, _MOST_ROUNDS = 5, 20
_OPEN_ROUNDS = 2  # in these, every node looks for candidates; later, only those in doubt
_CAUTIOUS_ROUNDS = 4  # an early mistake would gather its neighbours and defend itself
_SETTLED, _STEADY = 0.95, 0.002
_OVERSTATEMENT = 1.3
_ALWAYS_KEPT, _MOST_KEPT, _IN_PLAY = 3, 8, -6.0


class Matcher:
    def __init__(self, evidence: Sequence[Evidence], fusion: Fusion, rules: Rules, seed: int) -> None:
        self._table, self._fusion, self._rules = Table(evidence), fusion, rules
        self._prior = Prior(rules, seed)
        self._beliefs = Beliefs(rules.accepted, np.ones(len(rules.accepted)))
        self._in_doubt_when_asked = {kind.name: np.inf for kind in evidence}

    def run(self) -> Beliefs:
        with stage("Matching") as advance:
            for number in range(_MOST_ROUNDS):
                before = np.count_nonzero(self._beliefs.probability > 0.5)
                self._gather(number)
                self._decide(cautiously=number < _CAUTIOUS_ROUNDS)
                advance(1)
                change = abs(np.count_nonzero(self._beliefs.probability > 0.5) - before)
                if number + 1 >= _FEWEST_ROUNDS and self._prior.is_steady and change <= _STEADY * before:
                    break
        return self._beliefs

    def candidates(self, further: Pairs) -> Candidates:
        """The last round's candidates. The `further` ones are only ranked among them, and change nothing."""
        table, odds, prior = self._table, self._odds, self._prior.log_odds
        extra = Table(table.evidence)
        extra.add(further[self._rules.allow(further) & ~further.among(table.pairs)])
        sources, targets = map(len, self._rules.matchable)
        of_source = group_max(table.pairs.source, odds.for_source, sources, -np.inf)[extra.pairs.source]
        of_target = group_max(table.pairs.target, odds.for_target, targets, -np.inf)[extra.pairs.target]
        score = self._fusion.log_odds(extra) + prior - np.logaddexp(0, of_target) * self._rules.one_to_one
        probability = np.exp(score - np.logaddexp(score, np.logaddexp(0, of_source)))

        pairs = table.pairs + extra.pairs
        both = zip(self._fusion.contributions(table), self._fusion.contributions(extra), strict=True)
        evidence = {name: np.append(main, rest).astype(np.float16) for (name, main), (_, rest) in both}
        evidence["prior"] = np.full(len(pairs), prior, np.float16)
        chosen = mask_of(self._clear_winners(), len(pairs))
        confidence = _tempered(np.append(odds.probability, probability))
        found = Candidates(pairs, np.append(odds.for_source, score), confidence, chosen, evidence)
        return found[self._rules.can_link(pairs)]

    def _gather(self, number: int) -> None:
        """Let the evidence learn from the last round, propose candidates and score them."""
        table = self._table
        if number:
            self._prune()
        has_news = number > 0 or len(self._rules.accepted) > 0
        changed = [kind for kind in table.evidence if has_news and kind.update(self._beliefs)]
        sources, targets = self._in_doubt(number)
        in_doubt, proposed = len(sources) + len(targets), []
        for kind in table.evidence if len(sources) and len(targets) else ():
            # A search finds more once the field has thinned.
            if kind in changed or in_doubt < 0.7 * self._in_doubt_when_asked[kind.name]:
                self._in_doubt_when_asked[kind.name] = in_doubt
                proposed.append(Pairs.union(kind.propose(sources, targets)))
        table.rescore(changed, np.arange(len(table.pairs)))
        pairs = Pairs.union(*proposed)
        table.add(pairs[self._rules.allow(pairs)])

    def _decide(self, cautiously: bool) -> None:
        pairs, accepted, one_to_one = self._table.pairs, self._rules.accepted, self._rules.one_to_one
        self._log_odds = self._fusion.log_odds(self._table)
        odds = propagate(pairs, self._log_odds + self._prior.log_odds, one_to_one)
        self._prior.adapt(pairs, odds)
        self._odds = propagate(pairs, self._log_odds + self._prior.log_odds, one_to_one, start=odds)
        best = self._best(0.1)
        probability = self._odds.probability[best]
        if cautiously:
            near = np.flatnonzero(self._odds.probability > 1e-5)
            tempered = propagate(pairs[near], (self._log_odds[near] + self._prior.log_odds) / 2, one_to_one)
            probability = np.minimum(probability, tempered.probability[np.searchsorted(near, best)])
        self._beliefs = Beliefs(pairs[best] + accepted, np.append(probability, np.ones(len(accepted))))

    def _in_doubt(self, number: int) -> tuple[Ints, Ints]:
        """Decoys search too, so that they get the offers that an entity with no partner gets."""
        settled = self._beliefs.pairs[(self._beliefs.probability > _SETTLED) & (number >= _OPEN_ROUNDS)]
        return self._rules.open_nodes(self._rules.matchable, settled[~settled.among(self._prior.decoys)])

    def _best(self, least: float) -> Ints:
        likely = np.flatnonzero(self._odds.probability > least)
        pairs, probability = self._table.pairs[likely], self._odds.probability[likely]
        if self._rules.one_to_one:
            return likely[mutual_best(pairs.source, pairs.target, probability)]
        return likely[rank_within(pairs.source, probability) == 0]

    def _clear_winners(self) -> Ints:
        """A pair that is not twice as likely as its nearest rival would be a toss of a coin."""
        best, pairs, probability = self._best(0.01), self._table.pairs, self._odds.probability
        others = np.where(mask_of(best, len(pairs)), 0, probability)
        for end in (pairs.source, pairs.target)[: 1 + self._rules.one_to_one]:
            best = best[probability[best] >= 2 * group_max(end, others, end.max(initial=0) + 1)[end[best]]]
        return best

    def _prune(self) -> None:
        """Keep each node's best on the evidence, and its best among those that it could really get."""
        pairs, kept = self._table.pairs, np.zeros(len(self._log_odds), bool)
        for end, odds in ((pairs.source, self._odds.for_source), (pairs.target, self._odds.for_target)):
            in_play = np.flatnonzero(odds > _IN_PLAY)
            kept[in_play[rank_within(end[in_play], odds[in_play]) < _MOST_KEPT]] = True
            kept |= rank_within(end, self._log_odds) < _ALWAYS_KEPT
        self._table.keep(kept)


def _tempered(probability: Floats) -> Floats:
    """The kinds of evidence overlap, so their sum is somewhat too sure of itself."""
    return expit(logit(probability.clip(0, 1)) / _OVERSTATEMENT)
