"""Turns a judge's verdicts into answers of known weight, calibrated on the control pairs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from autoalign.core.arrays import Floats
from autoalign.core.judgement import Judgement
from autoalign.linking.answers import Answers
from autoalign.llm.judge.selection import Controls

_SIGNIFICANCE = 0.001  # a judge counts only if guessing would do as well less often; each batch tests it again
_HEAVIEST = 6.0  # log-odds
_FAINT = 0.4  # the quantile of the verdicts on sure links below which none counts in favour
_OF_A_CONTROL, _LEAST_CHANCE = 3.0, 1e-4  # what the run expects of a pair: in log-odds, and as a probability


@dataclass(frozen=True)
class PlattScaling:
    slope: float
    offset: float  # makes up for a model that leans to one answer

    def of(self, verdicts: Floats) -> Floats:
        """The log-odds that each verdict adds to its link."""
        return self.slope * verdicts + self.offset


@dataclass(frozen=True, eq=False)
class JudgeResult:
    """The verdicts are log-odds of Yes. Questions that got no answer are left out."""

    on_sure: Floats
    on_rivals: Floats
    judgement: Judgement  # of the doubtful pairs, and then of any controls that only stand in for sure links
    confidence: Floats  # the run's own, of each doubtful pair when it was asked
    destination: str | None

    @classmethod
    def of(cls, heard: Judgement, controls: Controls, confidence: Floats, destination: str | None) -> "JudgeResult":
        is_sure, is_rival = heard.pairs.among(controls.sure), heard.pairs.among(controls.rivals)
        rows = np.append(np.flatnonzero(~is_sure & ~is_rival), np.flatnonzero(heard.pairs.among(controls.stand_ins)))
        judgement = replace(heard, pairs=heard.pairs[rows], log_odds=heard.log_odds[rows])
        return cls(heard.log_odds[is_sure], heard.log_odds[is_rival], judgement, confidence, destination)

    @cached_property
    def scaling(self) -> PlattScaling | None:
        """None if the judge is no better than chance."""
        if not len(self.on_sure) or not len(self.on_rivals):
            return None
        on_doubtful, on_stand_ins = np.split(self.judgement.log_odds, [len(self.confidence)])
        of_controls = np.repeat([_OF_A_CONTROL, -_OF_A_CONTROL], [len(self.on_sure), len(self.on_rivals)])
        expected = [of_controls, logit(self.confidence.clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE))]
        if not is_better_than_a_coin([np.append(self.on_sure, self.on_rivals), on_doubtful], expected):
            return None
        # A No to a stand-in may well be right, and so is no sign that the judge leans to No.
        return fit_platt_scaling(self.on_sure, self.on_rivals, may_lean_to_no=not len(on_stand_ins))

    def answers(self) -> Answers:
        if not self.scaling:
            return Answers()
        weights = self.scaling.of(self.judgement.log_odds).clip(-_HEAVIEST, _HEAVIEST)
        # A false pair in doubt is harder to tell than a rival, and often gets a faint Yes.
        is_faint = self.judgement.log_odds < np.quantile(self.on_sure, _FAINT, method="lower")
        weights = np.where(is_faint, weights.clip(max=0), weights)
        return Answers(self.judgement.pairs, weights, np.ones(len(weights), bool))

    def notes(self) -> list[str]:
        doubtful, controls = len(self.confidence), len(self.on_sure) + len(self.on_rivals)
        if not doubtful + controls and not self.judgement.outage:
            return ["Judge: no verdicts. It needs doubtful pairs, some links to serve as controls, and answers."]
        sent = f"Their names and facts went to {self.destination}" if self.destination else "Nothing left this machine"
        notes = [f"Judge: {self.judgement.model}, on {doubtful:,} doubtful pairs and {controls:,} controls. {sent}."]
        if self.scaling:
            area = area_under_curve(self.on_sure, self.on_rivals)
            notes.append(f"Judge's accuracy: it ranks a sure link above a rival {area:.0%} of the time.")
        else:
            notes.append("Judge's verdicts: ignored, as they do not show it to be better than a coin.")
        if self.judgement.outage:
            notes.append(f"The judge stopped early: {self.judgement.outage}.")
        return notes


def is_better_than_a_coin(verdicts: list[Floats], log_odds: list[Floats]) -> bool:
    """A one-sided test of Pearson's correlation between verdicts and log-odds, within each group of questions.

    Not across the groups, since the confidences of doubtful pairs may all be too low or too high.
    """
    from scipy.stats import pearsonr  # slow to import, and most runs have no judge

    said, expected = _within_groups(verdicts), _within_groups(log_odds)
    return bool(said.any() and pearsonr(expected, said, alternative="greater").pvalue < _SIGNIFICANCE)


def _within_groups(groups: list[Floats]) -> Floats:
    return np.concatenate([group - group.mean() for group in groups if len(group)])


def fit_platt_scaling(on_sure: Floats, on_rivals: Floats, may_lean_to_no: bool = True) -> PlattScaling:
    """A logistic regression from verdicts to the controls' known answers, with smoothed labels, as in Platt."""
    count = min(len(on_sure), len(on_rivals))
    smoothing = 1 / (count + 2)  # a few right answers do not show a judge to be flawless

    def cross_entropy(log_odds: Floats, share_true: float) -> float:
        return float(np.mean(np.logaddexp(0, log_odds) - share_true * log_odds))

    def loss(parameters: Floats) -> float:
        scaling = PlattScaling(*parameters)
        return cross_entropy(scaling.of(on_sure), 1 - smoothing) + cross_entropy(scaling.of(on_rivals), smoothing)

    bounds = [(0, None), (None, None if may_lean_to_no else 0)]
    return PlattScaling(*minimize(loss, np.zeros(2), bounds=bounds).x.tolist())


def area_under_curve(on_true: Floats, on_false: Floats) -> float:
    """The area under the ROC curve: how often a true pair scores above a false one. A tie counts half."""
    return float(np.sign(np.subtract.outer(on_true, on_false)).mean() + 1) / 2
