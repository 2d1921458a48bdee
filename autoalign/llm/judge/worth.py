"""What a judge's verdicts are worth, going by its answers to the control questions."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from autoalign.core.arrays import Floats

_LUCK = 0.01  # a judge counts only if guessing would do as well less often than this


@dataclass(frozen=True)
class Worth:
    slope: float
    offset: float  # makes up for a model that leans to one answer

    def of(self, verdicts: Floats) -> Floats:
        """The log-odds that each verdict adds to its link."""
        return self.slope * verdicts + self.offset


def is_better_than_a_coin(verdicts: list[Floats], chances: list[Floats]) -> bool:
    """Whether verdicts rise with the chances of their pairs, within each group of questions.

    Not across the groups, since the confidences of doubtful pairs may all be too low or too high.
    """
    from scipy.stats import pearsonr  # slow to import, and most runs have no judge

    said, expected = _within_groups(verdicts), _within_groups(chances)
    return bool(said.any() and pearsonr(expected, said, alternative="greater").pvalue < _LUCK)


def _within_groups(groups: list[Floats]) -> Floats:
    return np.concatenate([group - group.mean() for group in groups if len(group)])


def learn_worth(on_sure: Floats, on_rivals: Floats) -> Worth:
    """Platt scaling."""
    count = min(len(on_sure), len(on_rivals))
    doubt = 1 / (count + 2)  # a few right answers do not show a judge to be flawless

    def misfit(log_odds: Floats, share_true: float) -> float:
        return float(np.mean(np.logaddexp(0, log_odds) - share_true * log_odds))

    def loss(parameters: Floats) -> float:
        worth = Worth(*parameters)
        return misfit(worth.of(on_sure), 1 - doubt) + misfit(worth.of(on_rivals), doubt)

    return Worth(*minimize(loss, np.zeros(2), bounds=[(0, None), (None, None)]).x.tolist())


def area_under_curve(on_true: Floats, on_false: Floats) -> float:
    """How often a true pair gets a higher figure than a false one. A tie counts half."""
    return float(np.sign(np.subtract.outer(on_true, on_false)).mean() + 1) / 2
