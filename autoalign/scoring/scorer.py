"""Turns a table of evidence into probabilities, and refits itself to them round after round."""

from dataclasses import replace

import numpy as np

from autoalign.comparing.table import Table
from autoalign.constants.amounts import PLENTY
from autoalign.constants.scoring import FREE_FITS, PRIOR_OF_ONE_ENTITY
from autoalign.core.arrays import Floats, Mask
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT, Pairs
from autoalign.entities.namesakes import Namesakes, find_namesakes
from autoalign.scoring.amounts import default_amounts, is_vetoed
from autoalign.scoring.coincidence import Coincidence
from autoalign.scoring.confidence import confidences, unseen_for
from autoalign.scoring.decoys import Decoys
from autoalign.scoring.propagation import Further, Scores, propagate
from autoalign.scoring.weights import Examples, Weights, fit
from autoalign.task import Task


class Scorer:
    def __init__(self, task: Task, namesakes: Namesakes) -> None:
        self._task, self.namesakes = task, namesakes
        whole_names = find_namesakes(task.source, task.target, with_qualifiers=True)
        among_terms = all(
            2 * (side.is_term & side.linkable).sum() > side.linkable.sum() for side in (task.source, task.target)
        )
        self._coincidence = Coincidence(whole_names, self.namesakes, among_terms)
        size = max(nodes.sum() + 1 for nodes in task.rules.matchable) / task.rules.share
        self._default_prior = PRIOR_OF_ONE_ENTITY - float(np.log(size)) / 2
        self._prior = self._default_prior
        self._factors: dict[str, tuple[float, float]] = {}
        # Where the user has said that there are duplicates, a further partner is as likely as the first.
        of_source, of_target = task.rules.many_partners or (False, False)
        self.further: Further = float(of_source), float(of_target)
        self._fits = 0
        self._unseen = 0.0  # see `confidences`

    @property
    def many_partners(self) -> tuple[bool, bool]:
        return self.further[0] > 0, self.further[1] > 0

    def amounts(self, table: Table) -> Floats:
        return default_amounts(table, self._task.source, self._task.target, self._task.settings.adaptive_weights)

    def log_odds(self, table: Table, amounts: Floats) -> Floats:
        return self.weights(table).log_odds(amounts) + self._coincidence.log_odds(table.pairs, self.many_partners)

    def score(self, table: Table, amounts: Floats, earlier: Scores | None = None) -> Scores:
        log_odds = self.log_odds(table, amounts)
        return Scores(log_odds, propagate(table.pairs, log_odds, self.further, earlier.odds if earlier else None))

    def confidences(self, pairs: Pairs, probability: Floats) -> Floats:
        return confidences(probability, self._coincidence.unseen(pairs, otherwise=self._unseen))

    def reasons(self, table: Table) -> dict[str, Floats]:
        """The log-odds that each kind adds to each pair, and the prior."""
        weights = self.weights(table)
        reasons = dict(zip(table.scores, weights.weigh(self.amounts(table)), strict=True))
        reasons["prior"] = weights.prior + self._coincidence.log_odds(table.pairs, self.many_partners)
        return {name: amounts.astype(np.float16) for name, amounts in reasons.items()}

    def weights(self, table: Table) -> Weights:
        factors = np.array([self._factors.get(name, (1, 1)) for name in table.scores], np.float32).reshape(-1, 2)
        return Weights(factors[:, 0], factors[:, 1], self._prior)

    def refit(self, table: Table, amounts: Floats, scores: Scores, searched: tuple[Mask, Mask]) -> Scores:
        """Links against decoys give the weights. The decoys then place the cut, and namesakes correct it."""
        pairs, is_open, earlier = table.pairs, ~is_vetoed(table, amounts), self.weights(table)
        defaults = Weights(np.ones(len(amounts)), np.ones(len(amounts)), self._default_prior)
        decoys = Decoys(pairs, scores, self.further, searched, is_open)
        scale = decoys.scale()
        self._unseen = scale / (np.count_nonzero(scores.odds.is_link) + 1)
        trust = self.confidences(pairs, scores.odds.probability)
        links = np.where((trust > MORE_LIKELY_THAN_NOT) & is_open, trust, 0)
        if np.count_nonzero(links) < PLENTY:
            self._adopt(table, defaults)
            return self.allow_for_namesakes(table, amounts, self.score(table, amounts, scores))

        offset = np.log(scale) + self._coincidence.log_odds(pairs, self.many_partners)
        offset -= self._coincidence.corrections(pairs)  # or the fit would undo them, round after round
        fitted = fit(amounts, Examples(links, decoys.false_examples(), offset), defaults, table.refitted)
        self._adopt(table, fitted)
        scores = self.score(table, amounts, scores)
        # Decoys misjudge equal names: an entity with many namesakes is seldom linked, and so seldom a decoy.
        differ = ~self.namesakes.alike(pairs)
        tally = Decoys(pairs, scores, self.further, searched, is_open & differ).tally()
        cut = tally.best_cut()
        fitted = replace(fitted, prior=fitted.prior - cut)
        self._unseen += unseen_for(scores.odds.log_odds[differ] - cut, tally.false_above(cut))

        self._fits += 1
        self._adopt(table, fitted if self._fits <= FREE_FITS else fitted.halfway_to(earlier))
        return self.allow_for_namesakes(table, amounts, self.score(table, amounts, scores))

    def allow_for_namesakes(self, table: Table, amounts: Floats, scores: Scores) -> Scores:
        final = np.where(is_vetoed(table, amounts), -np.inf, scores.odds.log_odds)
        raised = self.weights(table).log_odds(amounts) - amounts.sum(axis=0) - self._default_prior
        self._coincidence.adjust(table.pairs, final, raised, self.many_partners)
        return self.score(table, amounts, scores)

    def _adopt(self, table: Table, weights: Weights) -> None:
        self._factors = dict(zip(table.scores, zip(weights.in_favour, weights.against, strict=True), strict=True))
        self._prior = weights.prior
