"""The weights of the evidence, and the logistic regression that fits them."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from autoalign.constants.amounts import A_FEW, RARE
from autoalign.constants.limits import BLOCK, NEGLIGIBLE, SAMPLE
from autoalign.constants.scoring import SHARE_HIDDEN, SPREAD_OF_FACTORS, SPREAD_OF_LOG_ODDS
from autoalign.constants.worth import SUPPORT
from autoalign.core.arrays import Floats, Mask, blocks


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
        for block in blocks(len(total), BLOCK):
            some = amounts[:, block]
            total[block] += self.in_favour.astype(np.float32) @ np.maximum(some, 0)
            total[block] += self.against.astype(np.float32) @ np.minimum(some, 0)
        return total


@dataclass(frozen=True, eq=False)
class Examples:
    """For each pair: how far it is an example of a true link and of a false one, and log-odds that are not fitted."""

    true: Floats
    false: Floats
    offset: Floats


def fit(amounts: Floats, examples: Examples, default: Weights, refitted: Mask) -> Weights:
    """Pulled towards the default, and never turning evidence round. `refitted` has two entries for each kind."""
    is_example = examples.true + examples.false > NEGLIGIBLE
    count = max(int(is_example.sum()), 1)
    chance = is_example * (SAMPLE / count)
    if count > SAMPLE:
        # Most examples are so plain that they teach next to nothing. A rough fit shows which.
        rough = _fit_sample(amounts, examples, chance, default, refitted)
        chance_true = expit(rough.log_odds(amounts) + examples.offset)
        chance += is_example * (examples.true * (1 - chance_true) + examples.false * chance_true) / RARE
    return _fit_sample(amounts, examples, chance, default, refitted)


def _fit_sample(amounts: Floats, examples: Examples, chance: Floats, default: Weights, refitted: Mask) -> Weights:
    """Each example is drawn as often as its `chance` says, and stands for those like it that were not.

    Strong evidence is hidden in some draws. Otherwise one kind would take all the weight, as it alone explains
    the links so far, and the links that lack it would never be found.
    """
    random, chance = np.random.default_rng(0), chance.clip(max=A_FEW)
    draws = np.floor(chance + random.random(len(chance))).astype(int)
    rows = np.repeat(np.arange(len(chance)), draws)
    stands_for, drawn = 1 / chance[rows], amounts[:, rows]
    drawn[(drawn > SUPPORT) & (random.random(drawn.shape) < SHARE_HIDDEN)] = 0
    true, false, offset = examples.true[rows] * stands_for, examples.false[rows] * stands_for, examples.offset[rows]
    features = np.vstack([drawn.clip(min=0), drawn.clip(max=0), np.ones(len(rows))])
    centre = np.concatenate([default.in_favour, default.against, [default.prior]])
    spread = np.append(np.full(refitted.size, SPREAD_OF_FACTORS), SPREAD_OF_LOG_ODDS)

    def loss(departure: Floats) -> tuple[float, Floats]:
        """`departure` is that of each weight from its default, in standard deviations."""
        log_odds = (centre + departure * spread) @ features + offset
        chance_true, chance_false = expit(log_odds), expit(-log_odds)
        # A link's duplicate may pass for a false example, and no single one may ruin the fit.
        chance_of_example = chance_false + RARE * chance_true
        misfit = true @ np.logaddexp(0, -log_odds) - false @ np.log(chance_of_example)
        of_false = false * (1 - RARE) * chance_true * chance_false / chance_of_example
        slope = features @ (of_false - true * chance_false)
        return misfit + departure @ departure / 2, slope * spread + departure

    lowest = -centre[:-1] / SPREAD_OF_FACTORS
    bounds = [(low, None) if is_free else (0, 0) for low, is_free in zip(lowest, refitted.T.ravel(), strict=True)]
    found = minimize(loss, np.zeros(len(centre)), jac=True, bounds=[*bounds, (None, None)], tol=1e-6)
    best = centre + spread * found.x
    in_favour, against = np.split(best[:-1], 2)
    return Weights(in_favour, against, float(best[-1]))
