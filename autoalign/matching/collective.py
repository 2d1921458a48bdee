"""Matching round after round: the links of one round are evidence in the next."""

import os, time
from collections.abc import Sequence

import numpy as np

from autoalign.arrays import Floats, Ints, Mask, group_max, mask_of, rank_within
from autoalign.evidence.protocol import Beliefs, Evidence, Pairs
from autoalign.matching.decoys import best_cut, offers
from autoalign.matching.fusion import Fusion
from autoalign.matching.propagation import Odds, propagate
from autoalign.matching.rules import Rules
from autoalign.matching.table import Table
from autoalign.progress import stage
from autoalign.schema.pairs import mutual_best

E = lambda k, v: type(v)(os.environ.get(k, v))
_MOST_ROUNDS, _FEWEST_ROUNDS = E("R", 12), 5
_PRIOR, _HIGHEST_PRIOR = E("PRIOR", -8.0), E("HIGH", -2.0)
_DARING = E("DARE", 0.0)
_SETTLED = 0.95
_MOST_DECOYS = E("DEC", 600)
_T = E("T", 1.0)


class Matcher:
    watch = None

    def __init__(self, evidence: Sequence[Evidence], fusion: Fusion, rules: Rules, seed: int) -> None:
        self.table, self._fusion, self._rules = Table(evidence), fusion, rules
        self._open = rules.undecided(rules.matchable)
        self._sizes = len(self._open[0]), len(self._open[1])
        self._lottery = np.random.default_rng(seed).random(self._sizes[0])
        self._asked = dict.fromkeys((kind.name for kind in evidence), np.inf)
        self.prior, self.beliefs, self._decoys = _PRIOR, Beliefs(), Pairs()

    def run(self) -> None:
        changed = self._update(Pairs(), np.zeros(0)) if len(self._rules.accepted) else []
        with stage("Matching", _MOST_ROUNDS) as advance:
            for number in range(_MOST_ROUNDS):
                before = self.beliefs
                self._propose(changed, everywhere=number < 2)
                self.log_odds = log_odds = self._fusion.log_odds(self.table)
                odds = self._calibrate(log_odds)
                self.odds = odds
                pairs = self.table.pairs
                best = self._best(odds.probability)
                if self.watch: self.watch(self, number, best)
                links = pairs[best[odds.probability[best] > 0.5]]
                moved = np.count_nonzero(~links.among(before.pairs[before.probability > 0.5]))
                if number + 1 == _MOST_ROUNDS or (number + 1 >= _FEWEST_ROUNDS and moved <= len(links) * E("STOP", .002)):
                    break
                if _DARING:
                    odds = propagate(pairs, (log_odds + self.prior + _DARING)/_T, self._rules.one_to_one)
                    best = self._best(odds.probability)
                changed = self._update(pairs[best], odds.probability[best])
                self._prune(log_odds, odds)
                self.table.rescore(changed, np.arange(len(self.table.pairs)))
                advance(1)
        self.best = best

    def _best(self, probability: Floats) -> Ints:
        likely = np.flatnonzero(probability > 0.1)
        pairs, probability = self.table.pairs[likely], probability[likely]
        if self._rules.one_to_one:
            return likely[mutual_best(pairs.source, pairs.target, probability)]
        return likely[rank_within(pairs.source, probability) == 0]

    def _propose(self, changed: Sequence[Evidence], everywhere: bool) -> None:
        settled = self.beliefs.pairs[self.beliefs.probability > (1 if everywhere else _SETTLED)]
        settled = settled[~settled.among(self._decoys)]
        sources = np.flatnonzero(self._open[0] & ~mask_of(settled.source, self._sizes[0]))
        taken = settled.target if self._rules.one_to_one else settled.target[:0]
        targets = np.flatnonzero(self._open[1] & ~mask_of(taken, self._sizes[1]))
        in_doubt, proposed = len(sources) + len(targets), []
        for kind in self.table.evidence:
            if len(sources) and len(targets) and (kind in changed or in_doubt < 0.7 * self._asked[kind.name]):
                self._asked[kind.name] = in_doubt
                proposed.append(kind.propose(sources, targets))
        pairs = Pairs.union(*proposed)
        self.table.add(pairs[self._rules.allow(pairs)])

    def _calibrate(self, log_odds: Floats) -> Odds:
        pairs, one_to_one = self.table.pairs, self._rules.one_to_one
        odds = propagate(pairs, (log_odds + self.prior)/_T, one_to_one)
        counted = self._rules.can_link(pairs)
        confident = pairs[counted & (odds.probability > 0.9)]
        decoys = confident[confident.among(self._decoys)] if len(self._decoys) and not E("ALLDEC", 0) else confident
        cut = best_cut(offers(pairs, odds, decoys, self._sizes, counted)[: 1 + one_to_one]) * _T
        self.cut = cut
        self.prior = min(self.prior - 0.7 * np.clip(cut, -3, 3), _HIGHEST_PRIOR)
        self._decoys = confident[np.argsort(self._lottery[confident.source])[:_MOST_DECOYS]]
        return propagate(pairs, (log_odds + self.prior)/_T, one_to_one)

    def _update(self, pairs: Pairs, probability: Floats) -> list[Evidence]:
        accepted = self._rules.accepted
        both = Pairs(np.append(pairs.source, accepted.source), np.append(pairs.target, accepted.target))
        self.beliefs = Beliefs(both, np.append(probability, np.ones(len(accepted))))
        return [kind for kind in self.table.evidence if kind.update(self.beliefs)]

    def _prune(self, log_odds: Floats, odds: Odds) -> None:
        pairs = self.table.pairs
        near_top = (rank_within(pairs.source, log_odds) < E("KEEP", 3)) | (rank_within(pairs.target, log_odds) < E("KEEP", 3))
        in_play = (odds.for_source > -6) & (rank_within(pairs.source, odds.for_source) < 8)
        in_play |= (odds.for_target > -6) & (rank_within(pairs.target, odds.for_target) < 8)
        self.table.keep(near_top | in_play)
