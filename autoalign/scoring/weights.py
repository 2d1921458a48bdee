"""The weights of the evidence, and the logistic regression that fits them."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from autoalign.core.arrays import Floats, Mask
from autoalign.scoring.constants import SHARE_OF_DUPLICATES, SPREAD_OF_FACTORS, SPREAD_OF_LOG_ODDS


@dataclass(frozen=True, eq=False)
class Weights:
    """Factors of each kind's default weight: one where it counts for a link, and one where it counts against."""

    in_favour: Floats
    against: Floats
    prior: float

    def halfway_to(self, other: "Weights") -> "Weights":
        in_favour, against = (self.in_favour + other.in_favour) / 2, (self.against + other.against) / 2
        return Weights(in_favour, against, (self.prior + other.prior) / 2)

    def weigh(self, amounts: Floats) -> Floats:
        return self.in_favour[:, None] * amounts.clip(min=0) + self.against[:, None] * amounts.clip(max=0)

    def log_odds(self, amounts: Floats) -> Floats:
        total = np.full(amounts.shape[1], self.prior, np.float32)
        for row, in_favour, against in zip(amounts, self.in_favour, self.against, strict=True):
            total += row * np.where(row > 0, np.float32(in_favour), np.float32(against))
        return total


@dataclass(frozen=True, eq=False)
class Examples:
    """For each pair: how far it is an example of a true link and of a false one, and log-odds that are not fitted."""

    true: Floats
    false: Floats
    offset: Floats


def fit(amounts: Floats, examples: Examples, default: Weights, refitted: Mask) -> Weights:
    """Pulled towards the default, and never turning evidence round. `refitted` has two entries for each kind."""
    rows = np.flatnonzero(examples.true + examples.false > 1e-3)
    true, false, offset = examples.true[rows], examples.false[rows], examples.offset[rows]
    features = np.vstack([amounts[:, rows].clip(min=0), amounts[:, rows].clip(max=0), np.ones(len(rows))])
    centre = np.concatenate([default.in_favour, default.against, [default.prior]])
    spread = np.append(np.full(refitted.size, SPREAD_OF_FACTORS), SPREAD_OF_LOG_ODDS)

    def loss(departure: Floats) -> tuple[float, Floats]:
        """`departure` is that of each weight from its default, in standard deviations."""
        log_odds = (centre + departure * spread) @ features + offset
        chance_true, chance_false = expit(log_odds), expit(-log_odds)
        chance_of_example = chance_false + SHARE_OF_DUPLICATES * chance_true
        misfit = true @ np.logaddexp(0, -log_odds) - false @ np.log(chance_of_example)
        of_false = false * (1 - SHARE_OF_DUPLICATES) * chance_true * chance_false / chance_of_example
        slope = features @ (of_false - true * chance_false)
        return misfit + departure @ departure / 2, slope * spread + departure

    lowest = -centre[:-1] / SPREAD_OF_FACTORS
    bounds = [(low, None) if is_free else (0, 0) for low, is_free in zip(lowest, refitted.T.ravel(), strict=True)]
    found = minimize(loss, np.zeros(len(centre)), jac=True, bounds=[*bounds, (None, None)], tol=1e-6)
    best = centre + spread * found.x
    in_favour, against = np.split(best[:-1], 2)
    return Weights(in_favour, against, float(best[-1]))
