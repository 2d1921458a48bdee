"""Turns a judge's verdicts into evidence, calibrated on its answers to the control pairs."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from autoalign.core.arrays import Floats, Ints, find
from autoalign.core.judgement import Judgement
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.evidence.protocol import Evidence
from autoalign.llm.judge.judges import Judge
from autoalign.llm.judge.questions import QuestionWriter
from autoalign.llm.judge.selection import Selection

_SIGNIFICANCE = 0.01  # a judge counts only if guessing would do as well less often than this


class JudgeEvidence(Evidence):
    name, weight, neutral = "judge", 12.0, 0.5  # so a verdict adds or takes at most six log-odds

    def __init__(self, pairs: Pairs, log_odds: Floats) -> None:
        order = np.argsort(pairs.keys)
        self._pairs = pairs[order]
        self._scores = (self.neutral + log_odds[order] / self.weight).clip(0, 1)

    def score(self, pairs: Pairs) -> Floats:
        at = find(self._pairs.keys, pairs.keys)
        return np.where(at >= 0, self._scores[at], np.nan)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        return self._pairs[np.isin(self._pairs.source, sources) & np.isin(self._pairs.target, targets)]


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
    judgement: Judgement  # of the doubtful pairs
    scaling: PlattScaling | None  # none if the judge is no better than chance
    destination: str | None

    def evidence(self) -> JudgeEvidence | None:
        if not self.scaling or not len(self.judgement.pairs):
            return None
        return JudgeEvidence(self.judgement.pairs, self.scaling.of(self.judgement.log_odds))

    def notes(self) -> list[str]:
        doubtful, controls = len(self.judgement.pairs), len(self.on_sure) + len(self.on_rivals)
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


def run_judge(judge: Judge, selection: Selection, source: Entities, target: Entities) -> JudgeResult:
    """The controls are asked first, so that the verdicts before an outage can still be calibrated."""
    answered = judge.ask(selection.pairs, QuestionWriter(source, target))
    verdict_of = dict(zip(answered.pairs.keys.tolist(), answered.log_odds.tolist(), strict=True))
    on_sure, on_rivals, on_doubtful = (
        np.array([verdict_of[key] for key in pairs.keys.tolist() if key in verdict_of])
        for pairs in (selection.sure, selection.rivals, selection.doubtful)
    )
    is_answered = selection.doubtful.among(answered.pairs)
    judgement = replace(answered, pairs=selection.doubtful[is_answered], log_odds=on_doubtful)
    scaling = _calibrate(on_sure, on_rivals, on_doubtful, selection.confidence[is_answered])
    return JudgeResult(on_sure, on_rivals, judgement, scaling, judge.destination)


def _calibrate(on_sure: Floats, on_rivals: Floats, on_doubtful: Floats, confidence: Floats) -> PlattScaling | None:
    if not len(on_sure) or not len(on_rivals):
        return None
    on_controls, is_sure = np.append(on_sure, on_rivals), np.append(np.ones(len(on_sure)), np.zeros(len(on_rivals)))
    if not is_better_than_a_coin([on_controls, on_doubtful], [is_sure, confidence]):
        return None
    return fit_platt_scaling(on_sure, on_rivals)


def is_better_than_a_coin(verdicts: list[Floats], chances: list[Floats]) -> bool:
    """A one-sided test of Pearson's correlation between verdicts and probabilities, within each group of questions.

    Not across the groups, since the confidences of doubtful pairs may all be too low or too high.
    """
    from scipy.stats import pearsonr  # slow to import, and most runs have no judge

    said, expected = _within_groups(verdicts), _within_groups(chances)
    return bool(said.any() and pearsonr(expected, said, alternative="greater").pvalue < _SIGNIFICANCE)


def _within_groups(groups: list[Floats]) -> Floats:
    return np.concatenate([group - group.mean() for group in groups if len(group)])


def fit_platt_scaling(on_sure: Floats, on_rivals: Floats) -> PlattScaling:
    """A logistic regression from verdicts to the controls' known answers, with smoothed labels, as in Platt."""
    count = min(len(on_sure), len(on_rivals))
    smoothing = 1 / (count + 2)  # a few right answers do not show a judge to be flawless

    def cross_entropy(log_odds: Floats, share_true: float) -> float:
        return float(np.mean(np.logaddexp(0, log_odds) - share_true * log_odds))

    def loss(parameters: Floats) -> float:
        scaling = PlattScaling(*parameters)
        return cross_entropy(scaling.of(on_sure), 1 - smoothing) + cross_entropy(scaling.of(on_rivals), smoothing)

    return PlattScaling(*minimize(loss, np.zeros(2), bounds=[(0, None), (None, None)]).x.tolist())


def area_under_curve(on_true: Floats, on_false: Floats) -> float:
    """The area under the ROC curve: how often a true pair scores above a false one. A tie counts half."""
    return float(np.sign(np.subtract.outer(on_true, on_false)).mean() + 1) / 2
