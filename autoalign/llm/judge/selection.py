"""Selects the pairs to ask about: the most uncertain candidates, and control pairs whose answers are known."""

from dataclasses import dataclass

import numpy as np

from autoalign.core.arrays import Floats, Ints, Mask, rank_within
from autoalign.core.candidates import Candidates
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT, Pairs
from autoalign.entities.entities import Entities
from autoalign.linking.comparisons import RIVALS
from autoalign.llm.judge.questions import are_namesakes

_SURE, _HOPELESS = 0.95, 0.001
_CONTROLS_OF_A_KIND = 0.1  # as a share of the questions
_FEWEST_OF_A_KIND, _MOST_OF_A_KIND = 8, 20
_SAMPLE_SIZE = 2000  # of the sure links and rivals, from which the controls are taken
_MOST_DOUBTFUL = 0.4  # the threshold is cautious, so more of a run's errors lie just below it than just above


@dataclass(frozen=True, eq=False)
class Selection:
    """The control questions are sure links and rivals of sure links. Their right answers are known."""

    sure: Pairs
    rivals: Pairs
    doubtful: Pairs
    confidence: Floats  # the run's own, of each doubtful pair

    @property
    def pairs(self) -> Pairs:
        """Each pair once."""
        return self.sure + self.rivals + self.doubtful[~self.doubtful.among(self.sure)]


def select_pairs(candidates: Candidates, source: Entities, target: Entities, most: int, seed: int) -> Selection:
    pairs, confidence = candidates.pairs, candidates.confidence.astype(float).round(4)
    # The random order is one of nodes, so a run with more questions asks the same controls, and then some more.
    priority = np.random.default_rng(seed).exponential(size=source.size)[pairs.source]
    count = min(int(np.clip(_CONTROLS_OF_A_KIND * most, _FEWEST_OF_A_KIND, _MOST_OF_A_KIND)), most // 3)

    is_sure = _surest(candidates.chosen, confidence, count)
    is_open = (confidence > _HOPELESS) & (confidence < 1 - _HOPELESS)
    by_doubt = np.lexsort((pairs.keys, np.abs(confidence - _MOST_DOUBTFUL)))
    doubtful = by_doubt[is_open[by_doubt]][: most - 2 * count]
    if not len(doubtful) or not is_sure.any():  # with no controls, no answer could count
        return Selection(Pairs(), Pairs(), Pairs(), np.zeros(0))

    def sampled(rows: Ints) -> Ints:
        return rows[np.argsort(priority[rows], kind="stable")][:_SAMPLE_SIZE]

    def namesakes(rows: Ints) -> Mask:
        return np.array([are_namesakes(source, target, pairs.source[row], pairs.target[row]) for row in rows], bool)

    sure, rivals = sampled(np.flatnonzero(is_sure)), sampled(_best_rivals(candidates, is_sure))
    sure = _stratified(namesakes(doubtful), sure, namesakes(sure), count)
    doubtful = np.setdiff1d(doubtful, rivals[:count])
    # In order of source, close rivals share a request, and a model sees them side by side.
    doubtful = doubtful[np.argsort(pairs.keys[doubtful])]
    return Selection(pairs[sure], pairs[rivals[:count]], pairs[doubtful], confidence[doubtful])


def _surest(chosen: Mask, confidence: Floats, count: int) -> Mask:
    """The sure links, or the `count` likeliest if those are too few. These may be among the doubtful too."""
    likeliest = np.sort(confidence[chosen & (confidence >= MORE_LIKELY_THAN_NOT)])[-count:]
    return chosen & (confidence >= likeliest.min(initial=_SURE))


def _best_rivals(candidates: Candidates, is_sure: Mask) -> Ints:
    """For each sure link, the other target that looks most like its source."""
    sources = candidates.pairs.source
    rows = np.flatnonzero(np.isin(sources, sources[is_sure]) & ~is_sure)
    likeness = np.sum(
        [weights[rows] for name, weights in candidates.evidence.items() if name != RIVALS], axis=0, dtype=float
    )
    return rows[rank_within(sources[rows], likeness) == 0]


def _stratified(doubtful_are_namesakes: Mask, sure: Ints, sure_are_namesakes: Mask, count: int) -> Ints:
    """Sure links with the same share of equal names as the doubtful pairs have, since any model gets those right."""
    easy, hard = sure[sure_are_namesakes], sure[~sure_are_namesakes]
    wanted_easy = round(count * doubtful_are_namesakes.mean())
    return np.concatenate([easy[:wanted_easy], hard, easy[wanted_easy:]])[:count]
