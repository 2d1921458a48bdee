"""Whether two names are exactly the same and, if not, how seldom those of links differ in that way."""

from collections.abc import Callable

import numpy as np

from autoalign.comparing.differences import Difference, NameDifferences
from autoalign.comparing.items import best_pair
from autoalign.comparing.materials import Materials
from autoalign.comparing.protocol import Evidence
from autoalign.comparing.rates import credible_counts, shares
from autoalign.constants.amounts import A_FEW, COMMON
from autoalign.constants.evidence import COST_OF_A_SYNONYM, MOST_FOR_A_SLIGHT_DIFFERENCE, MOST_LOG_ODDS
from autoalign.constants.limits import WORTH_RESCORING
from autoalign.constants.worth import LIKENESS
from autoalign.core.arrays import Floats, Ints, Mask
from autoalign.core.pairs import Beliefs, Pairs
from autoalign.entities.names import Names, in_other_tongues

# Each `Difference` is taken to be half as common on links as the slighter one before it. Links may show otherwise, but
# its cost stays at least its rank.
_RANKS = np.arange(len(Difference))
_BELIEF = A_FEW / 2.0**_RANKS
_MOST = np.where(_RANKS < Difference.MODIFIER, MOST_FOR_A_SLIGHT_DIFFERENCE * _RANKS, MOST_LOG_ODDS)


def make(materials: Materials) -> "WordingEvidence":
    return WordingEvidence(materials.source.names, materials.target.names)


class WordingEvidence(Evidence):
    name, weight, neutral = "wording", MOST_LOG_ODDS, 1 - LIKENESS / MOST_LOG_ODDS
    refitted = (True, False)

    def __init__(self, source: Names, target: Names) -> None:
        self._source, self._target = source, target
        self._differences = NameDifferences(source, target)
        self._costs = self._learn(Pairs())

    def score(self, pairs: Pairs) -> Floats:
        scores = self._best(pairs, self._compare)
        return np.where(self._lack_a_name(pairs), self.neutral - self._costs[-1] / MOST_LOG_ODDS, scores)

    def update(self, beliefs: Beliefs) -> bool:
        costs = self._learn(beliefs.confident)
        if worthwhile := bool(np.abs(costs - self._costs).max() > WORTH_RESCORING):
            self._costs = costs
        return worthwhile

    def _compare(self, left: Ints, right: Ints) -> Floats:
        synonyms = 2.0 - self._source.is_preferred[left] - self._target.is_preferred[right]
        cost = self._costs[self._differences.between(left, right)] + COST_OF_A_SYNONYM * synonyms
        return (1 - cost / MOST_LOG_ODDS).clip(min=0)

    def _learn(self, links: Pairs) -> Floats:
        """The cost of each difference, then that of having no name."""

        def mildness(left: Ints, right: Ints) -> Floats:
            return 1 - self._differences.between(left, right) / len(Difference)

        mildest = self._best(links, mildness)
        found = np.rint((1 - mildest[~np.isnan(mildest)]) * len(Difference)).astype(int)
        slight, gross = slice(Difference.FORM, Difference.MODIFIER), slice(Difference.MODIFIER, Difference.SIGNS)
        counts = credible_counts(np.bincount(found, minlength=len(Difference)), slight, gross, least_gross=1)
        counts[Difference.SIGNS] = 0  # nothing else tells C from C++, so such links would vouch for themselves
        share = shares(counts, _BELIEF).clip(min=1e-9)
        costs = np.log(share[: Difference.QUALIFIER].sum() / share).clip(_RANKS, _MOST)

        nameless = self._lack_a_name(links).sum()
        # It costs nothing once such links are common.
        of_no_name = np.log(COMMON * (len(links) + 1) / (nameless + 1)).clip(0, LIKENESS)
        return np.append(costs, of_no_name)

    def _best(self, pairs: Pairs, compare: Callable[[Ints, Ints], Floats]) -> Floats:
        best = best_pair(self._source.starts, self._target.starts, pairs, compare)
        says_nothing = in_other_tongues(self._source, self._target, *pairs.ends) & (best < self.neutral)
        return np.where(says_nothing, np.nan, best)

    def _lack_a_name(self, pairs: Pairs) -> Mask:
        return (self._source.counts[pairs.source] == 0) | (self._target.counts[pairs.target] == 0)
