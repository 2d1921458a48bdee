"""The match weights of a pair of fields: log(m / u) for each level, as in Fellegi and Sunter."""

from copy import copy
from typing import Self

import numpy as np

from autoalign.core.arrays import Floats, Ints, sums
from autoalign.core.match_weights import MatchWeights
from autoalign.core.memo import LevelMemo
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.entities.fields import Field
from autoalign.evidence.fields.contents import content_of
from autoalign.evidence.fields.distances import Distances
from autoalign.evidence.fields.levels import AGREEING, SURPRISES, Frequencies, Levels
from autoalign.evidence.protocol import Evidence
from autoalign.evidence.similarity import CANDIDATES, best_level, best_pair, items_of

_RANDOM_PAIRS, _LINKS = 20_000, 5000  # the samples for the u and the m probabilities
_SHARE = 0.345  # of log(m / u) that counts: fields repeat each other, and whole records repeat them
# Of the pseudo-counts of a level and of the next farther one
_RATIO_OF_LEVELS = {"text": 1.5, "figure": 1.5, "place": 5.0}
_WEIGHT_OF_A_DISTANCE = 4.0  # against a link; nothing else says it again, so it needs no tempering
_HIGHEST_WEIGHT = 28.0  # either way, so that no single value outweighs all the rest
_CHANGE_TO_RESCORE = 0.25  # log-odds

_PRIOR_LINKS = 4  # pseudo-counts, half of which agree
# The share of links whose values are no closer than random ones: before any link is seen, and at the least.
# A text may be replaced whole, as when someone moves. Two records of one place are never far apart.
_PRIOR_UNRELATED = {"text": 0.05, "figure": 0.03, "place": 0.001}
_MOST_FAR_APART = 0.05  # the share of links that may have either of the two farthest levels of place
_LEAST_UNRELATED = {"text": 0.003, "figure": 0.001, "place": 0.0}


class FieldEvidence(Evidence):
    weight, neutral = 2 * _HIGHEST_WEIGHT * _SHARE, 0.5
    refitted = True

    def __init__(self, name: str, distances: Distances, spelled: bool) -> None:
        self.name, self.spelled = name, spelled
        self._distances, self._source, self._target = distances, distances.source, distances.target
        self._form = self._source.form if self._source.form == self._target.form else "text"
        self._levels, self._frequencies = Levels(distances, _RANDOM_PAIRS), Frequencies(distances)
        self.content, self.is_place = content_of(distances), self._form == "place"
        self._memo = LevelMemo(self._source is self._target)
        self._u = self._levels.u_probabilities()
        self._prior = self._prior_counts()
        self._weights = self._estimate(Posteriors())

    @property
    def mostly_agrees(self) -> bool:
        return bool(np.exp(self._weights[AGREEING]) * self._u[AGREEING] > 0.5)

    @property
    def fields(self) -> tuple[Field, Field]:
        return self._source, self._target

    def for_values(self, source: Field, nodes: Ints) -> Self:
        """The same match weights, for a new source field and these of the target's nodes."""
        other, target = copy(self), self._target.excerpt(nodes)
        other._source, other._target, other._distances = source, target, self._distances.for_values(source, target)
        other._memo = LevelMemo(within_one_input=False)
        other._levels = self._levels.for_values(other._distances)
        other._frequencies = self._frequencies.for_values(source, target, items_of(self._target.starts, nodes))
        return other

    def score(self, pairs: Pairs) -> Floats:
        return best_pair(self._source.starts, self._target.starts, pairs, self._compare)

    def levels(self, pairs: Pairs) -> Ints:
        """The level of each pair's closest values; -1 where either has none."""
        return best_level(self._source.starts, self._target.starts, pairs, self._levels_of_values, AGREEING)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        """Places near each other. Like texts are found by the other kinds."""
        source, target, offset = self._source, self._target, self._source.size
        left, right = items_of(source.starts, sources), items_of(target.starts, targets)
        if self._form != "place" or not len(left) or not len(right):
            return Pairs()
        left, right = self._distances.nearest(left, right + offset, CANDIDATES)
        return Pairs(source.owners(left), target.owners(right - offset))

    def update(self, posteriors: Posteriors) -> bool:
        weights = self._estimate(posteriors.sample(_LINKS))
        if changed := bool(np.abs(weights - self._weights).max() > _CHANGE_TO_RESCORE):
            self._weights = weights
        return changed

    def match_weights(self, in_favour: float, against: float) -> MatchWeights:
        """With the model's coefficients. Agreement is on a value of average frequency."""
        shown = np.flatnonzero(self._prior)
        levels = [
            "unrelated",
            *(f"as close as 1 in {float(f'{odds:.1g}'):,.0f}" for odds in np.exp(SURPRISES[1:])),
            "equal",
        ]
        weights = self._added(np.arange(AGREEING + 1), self._u[AGREEING:])
        weights *= np.where(weights > 0, in_favour, against)
        return MatchWeights(self.name, tuple(levels[at] for at in shown), tuple(weights[shown].round(2).tolist()))

    def _prior_counts(self) -> Floats:
        """Among the levels of difference that can occur, each is more common on links than the next farther one."""
        counts = np.zeros(AGREEING + 1)
        near = np.arange(1, self._levels.reachable)
        counts[near] = _RATIO_OF_LEVELS[self._form] ** near
        counts /= max(counts.sum(), 1)
        counts[AGREEING] = self._form != "place"
        counts /= max(counts.sum(), 1)
        counts[0] = _PRIOR_UNRELATED[self._form]
        return _PRIOR_LINKS * counts

    def _estimate(self, links: Posteriors) -> Floats:
        """The M step: levels are counted on the likely pairs, each by its posterior. Closer is never worse."""
        levels = self.levels(links.pairs)
        counts = sums(levels[levels >= 0], links.probability[levels >= 0], AGREEING + 1)
        counts[0] = max(counts[0], _LEAST_UNRELATED[self._form] * counts.sum())
        if self.is_place:  # pairs that are far apart are false, however many of them the other evidence links
            counts[:2] = counts[:2].clip(max=_MOST_FAR_APART * counts[2:].sum())
        counts += self._prior + 1e-6
        weights = np.log(counts / counts.sum() / self._u)
        return np.append(np.maximum.accumulate(weights[:AGREEING]), weights[AGREEING])

    def _levels_of_values(self, left: Ints, right: Ints) -> Ints:
        return self._memo.levels(Pairs(left, right), self._levels.of)

    def _compare(self, left: Ints, right: Ints) -> Floats:
        added = self._added(self._levels_of_values(left, right), self._frequencies.of(left, right))
        return (self.neutral + added / self.weight).clip(0, 1)

    def _added(self, levels: Ints, frequencies: Floats) -> Floats:
        """The log-odds that values of these levels and term frequencies add to a pair."""
        weights = self._weights[levels]
        if self._form != "place":
            # To agree on a common value says less than on a rare one. To come near it never says more.
            by_frequency = (self._weights[AGREEING] + np.log(self._u[AGREEING] / frequencies)).clip(min=0)
            weights = np.where(levels == AGREEING, by_frequency, np.minimum(weights, by_frequency))
        else:
            weights = np.where(weights < 0, weights * _WEIGHT_OF_A_DISTANCE, weights)
        return weights * _SHARE
