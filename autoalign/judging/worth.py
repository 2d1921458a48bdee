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


def learn_worth(on_sure: Floats, on_rivals: Floats) -> Worth | None:
    """Platt scaling. None for a judge that has not shown itself better than a coin."""
    from scipy.stats import mannwhitneyu  # slow to import, and most runs have no judge

    if not len(on_sure) or not len(on_rivals):
        return None
    if not mannwhitneyu(on_sure, on_rivals, alternative="greater").pvalue < _LUCK:
        return None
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
