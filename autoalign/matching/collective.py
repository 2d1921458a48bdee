"""Matching round after round: the links of one round are evidence in the next."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from autoalign.comparing.protocol import Evidence, Family
from autoalign.comparing.table import Table
from autoalign.constants.amounts import A_FEW, COMMON
from autoalign.constants.limits import (
    FEWEST_ROUNDS,
    MOST_DECOYS,
    MOST_KEPT,
    MOST_ROUNDS,
    NEGLIGIBLE,
    STEADY,
    TOO_MANY_TO_FIT,
    WORTH_REDOING,
)
from autoalign.constants.scoring import OVERSTATEMENT, SETTLED
from autoalign.constants.worth import STRONG
from autoalign.core.arrays import Floats, Ints, Mask, group_max, mask_of, rank_within
from autoalign.core.candidates import Candidates
from autoalign.core.pairs import Beliefs, Pairs
from autoalign.core.parallel import in_threads
from autoalign.core.progress import stage
from autoalign.entities.namesakes import Namesakes
from autoalign.matching.cardinality import find_further_partners
from autoalign.matching.choosing import clear_winners, likeliest
from autoalign.scoring.decisions import lesson
from autoalign.scoring.propagation import Scores, propagate
from autoalign.scoring.scorer import Scorer
from autoalign.task import Task

_OPEN_ROUNDS = 2  # in these, every node looks for candidates; later, only those in doubt and the decoys


class Matcher:
    _scores: Scores  # of the last round

    def __init__(self, task: Task, evidence: Sequence[Evidence | Family], namesakes: Namesakes) -> None:
        self._task, self._evidence = task, list(evidence)
        self._table, self._scorer = Table(), Scorer(task, namesakes)
        self._beliefs = Beliefs(task.rules.accepted, np.ones(len(task.rules.accepted)))
        self._lottery = np.random.default_rng(task.settings.seed).random(max(task.source.size, task.target.size))
        self._in_doubt_when_asked: dict[str, int] = {}
        self._rounds, self._is_resumed = 0, False
        self.rules = replace(task.rules, many_partners=self._scorer.many_partners)

    def run(self) -> Beliefs:
        """Until the number of links settles."""
        with stage("Matching") as advance:
            for _ in range(FEWEST_ROUNDS if self.rules.within_one_graph else MOST_ROUNDS):
                before = len(self._beliefs.links)
                self._gather()
                self._score()
                self._believe()
                self._rounds += 1
                advance(1)
                change = abs(len(self._beliefs.links) - before)
                if self._rounds >= FEWEST_ROUNDS and change <= max(STEADY * before, COMMON * np.sqrt(before)):
                    break
        return self._beliefs

    def resume(self, kind: Evidence) -> Beliefs:
        """Go on with a kind of evidence that no decoy has. A fit to the decoys would only take its effect back."""
        self._evidence.append(kind)
        self._is_resumed = True
        return self.run()

    def candidates(self, further: Pairs) -> Candidates:
        """The last round's candidates. The `further` ones are only ranked among them, and change nothing."""
        table, odds, scorer = self._table, self._scores.odds, self._scorer
        extra = Table(table.evidence)
        extra.add(further[self.rules.allow(further) & ~further.among(table.pairs)])
        score, probability = self._rank_among_rivals(extra)

        pairs = table.pairs + extra.pairs
        of_extra = scorer.reasons(extra)
        evidence = {name: np.append(amounts, of_extra[name]) for name, amounts in scorer.reasons(table).items()}
        if len(self.rules.rejected):
            evidence["decisions"] = np.pad(self._lesson, (0, len(extra.pairs))).astype(np.float16)
        chosen = np.pad(clear_winners(table.pairs, odds.probability, scorer.many_partners), (0, len(extra.pairs)))
        confidence = scorer.confidences(pairs, np.append(odds.probability, probability))
        found = Candidates(pairs, np.append(odds.for_source, score), confidence, chosen, evidence)
        return replace(found, pairs=Pairs(*(end.astype(np.int32) for end in pairs.ends)))[self.rules.can_link(pairs)]

    def _gather(self) -> None:
        """Let the evidence learn from the last round, propose candidates and score them."""
        table, earlier = self._table, self._table.evidence
        if self._rounds:
            self._prune(self._scores)
            del self._scores  # they are of the rows before the pruning, and take much memory
        families = (given.members(self._beliefs) if isinstance(given, Family) else [given] for given in self._evidence)
        table.use([kind for members in families for kind in members])
        has_news = self._rounds > 0 or len(self.rules.accepted) > 0
        changed = [kind for kind in table.evidence if (has_news and kind.update(self._beliefs)) or kind not in earlier]
        sources, targets = self._seekers()
        self._searched = mask_of(sources, self._task.source.size), mask_of(targets, self._task.target.size)
        in_doubt, proposed = len(sources) + len(targets), []
        for kind in table.evidence if len(sources) and len(targets) else ():
            # A search finds more once the field has thinned.
            if kind in changed or WORTH_REDOING * in_doubt < self._in_doubt_when_asked.get(kind.name, np.inf):
                self._in_doubt_when_asked[kind.name] = in_doubt
                proposed.append(Pairs.union(kind.propose(sources, targets)))
        table.rescore(changed, np.arange(len(table.pairs)))
        pairs = Pairs.union(*proposed)
        table.add(pairs[self.rules.allow(pairs)])

    def _score(self) -> None:
        table, scorer = self._table, self._scorer
        if self._rounds and len(table.pairs) > TOO_MANY_TO_FIT:
            self._prune(scorer.score(table, scorer.amounts(table)))
        amounts = scorer.amounts(table)
        scores = scorer.score(table, amounts)
        if self._rounds == 1 and self._task.rules.many_partners is None:
            # Fields are paired by now, and the fit has not yet taken duplicates for false offers.
            scorer.further = find_further_partners(table.pairs, scores.odds, scorer.namesakes)
            self.rules = replace(self.rules, many_partners=scorer.many_partners)
            scores = scorer.score(table, amounts, scores)
        if not self._is_resumed:
            scores = self._fit(amounts, scores)
        if len(self.rules.rejected):
            self._lesson = lesson(scorer, table, amounts, scores, self.rules.accepted, self.rules.rejected)
            log_odds = scores.log_odds + self._lesson
            scores = Scores(log_odds, propagate(table.pairs, log_odds, scorer.further, scores.odds))
        self._scores = scores

    def _fit(self, amounts: Floats, scores: Scores) -> Scores:
        # Where every entity may have many partners, no offer is known to be false, and a fit would only flatter itself.
        if self._rounds and not all(self._scorer.many_partners):
            return self._scorer.refit(self._table, amounts, scores, self._searched)
        return self._scorer.allow_for_namesakes(self._table, amounts, scores)

    def _believe(self) -> None:
        pairs, accepted, probability = self._table.pairs, self.rules.accepted, self._scores.odds.probability
        best = likeliest(pairs, probability, self._scorer.many_partners, COMMON)
        believed = self._scorer.confidences(pairs[best], probability[best])
        # A mistake that is believed gathers its neighbours and defends itself.
        near = np.flatnonzero(probability > NEGLIGIBLE)
        cautious = propagate(pairs[near], self._scores.log_odds[near] / OVERSTATEMENT, self._scorer.further)
        believed = np.minimum(believed, cautious.probability[np.searchsorted(near, best)])
        self._beliefs = Beliefs(pairs[best] + accepted, np.append(believed, np.ones(len(accepted))))

    def _seekers(self) -> tuple[Ints, Ints]:
        """Decoys search too, so that they get the offers that an entity with no partner gets."""
        settled = self._beliefs.pairs[(self._beliefs.probability > SETTLED) & (self._rounds >= _OPEN_ROUNDS)]
        tickets = (self._lottery[settled.source] + self._lottery[settled.target]) % 1
        return self.rules.open_nodes(self.rules.matchable, settled[np.argsort(tickets)[MOST_DECOYS:]])

    def _prune(self, scores: Scores) -> None:
        """Keep each node's best on the evidence, and its best among those that it could really get."""
        pairs, odds = self._table.pairs, scores.odds

        def kept_by(side: int) -> Mask:
            end, offer = pairs.ends[side], (odds.for_source, odds.for_target)[side]
            kept, in_play = rank_within(end, scores.log_odds) < A_FEW, np.flatnonzero(offer > -STRONG)
            kept[in_play[rank_within(end[in_play], offer[in_play]) < MOST_KEPT]] = True
            return kept

        by_source, by_target = in_threads(kept_by, (0, 1))
        self._table.keep(np.flatnonzero(by_source | by_target | (odds.probability > COMMON)))

    def _rank_among_rivals(self, extra: Table) -> tuple[Floats, Floats]:
        """The score and the probability of pairs that took no part in the matching."""
        pairs, odds = self._table.pairs, self._scores.odds
        of_source = group_max(pairs.source, odds.for_source, self._task.source.size, -np.inf)[extra.pairs.source]
        of_target = group_max(pairs.target, odds.for_target, self._task.target.size, -np.inf)[extra.pairs.target]
        score = self._scorer.log_odds(extra, self._scorer.amounts(extra))
        if not self._scorer.many_partners[1]:
            score = score - np.logaddexp(0, of_target)
        return score, np.exp(score - np.logaddexp(score, np.logaddexp(0, of_source)))
