"""Which pairs to ask about."""

from dataclasses import dataclass

import numpy as np

from autoalign.core.arrays import Floats, Ints, Mask, rank_within
from autoalign.core.candidates import Candidates
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT, Pairs
from autoalign.entities.entities import Entities
from autoalign.llm.judge.portraits import are_namesakes

_SURE, _HOPELESS = 0.95, 0.001
_CONTROLS_OF_A_KIND = 0.1  # as a share of the questions
_FEWEST_OF_A_KIND, _MOST_OF_A_KIND = 8, 20
_POOL = 2000
_MOST_DOUBTFUL = 0.4  # the cut is placed with caution, so more of a run's errors lie just below it than just above


@dataclass(frozen=True, eq=False)
class Docket:
    """The control questions are sure links and rivals of sure links. Their right answers are known."""

    sure: Pairs
    rivals: Pairs
    doubtful: Pairs
    confidence: Floats  # the run's own, of each doubtful pair

    @property
    def pairs(self) -> Pairs:
        """Each pair once."""
        return self.sure + self.rivals + self.doubtful[~self.doubtful.among(self.sure)]


def choose(candidates: Candidates, source: Entities, target: Entities, most: int, seed: int) -> Docket:
    pairs, confidence = candidates.pairs, candidates.confidence.astype(float).round(4)
    # A ticket belongs to a node, so a run with more questions asks the same controls, and then some more.
    tickets = np.random.default_rng(seed).exponential(size=source.size)[pairs.source]
    count = min(int(np.clip(_CONTROLS_OF_A_KIND * most, _FEWEST_OF_A_KIND, _MOST_OF_A_KIND)), most // 3)

    is_sure = _surest(candidates.chosen, confidence, count)
    is_open = (confidence > _HOPELESS) & (confidence < 1 - _HOPELESS)
    by_doubt = np.lexsort((pairs.keys, np.abs(confidence - _MOST_DOUBTFUL)))
    doubtful = by_doubt[is_open[by_doubt]][: most - 2 * count]
    if not len(doubtful) or not is_sure.any():  # with no controls, no answer could count
        return Docket(Pairs(), Pairs(), Pairs(), np.zeros(0))

    def in_draw(rows: Ints) -> Ints:
        return rows[np.argsort(tickets[rows], kind="stable")][:_POOL]

    def namesakes(rows: Ints) -> Mask:
        return np.array([are_namesakes(source, target, pairs.source[row], pairs.target[row]) for row in rows], bool)

    sure, rivals = in_draw(np.flatnonzero(is_sure)), in_draw(_best_rivals(candidates, is_sure))
    sure = _as_hard_as(namesakes(doubtful), sure, namesakes(sure), count)
    doubtful = np.setdiff1d(doubtful, rivals[:count])
    # In order of source, close rivals share a request, and a model sees them side by side.
    doubtful = doubtful[np.argsort(pairs.keys[doubtful])]
    return Docket(pairs[sure], pairs[rivals[:count]], pairs[doubtful], confidence[doubtful])


def _surest(chosen: Mask, confidence: Floats, count: int) -> Mask:
    """A run with too few sure links makes do with its likeliest ones, which may be among the doubtful too."""
    likeliest = np.sort(confidence[chosen & (confidence >= MORE_LIKELY_THAN_NOT)])[-count:]
    return chosen & (confidence >= likeliest.min(initial=_SURE))


def _best_rivals(candidates: Candidates, is_sure: Mask) -> Ints:
    """For each sure link, the other target that looks most like its source."""
    sources = candidates.pairs.source
    rows = np.flatnonzero(np.isin(sources, sources[is_sure]) & ~is_sure)
    likeness = np.sum([amounts[rows] for amounts in candidates.evidence.values()], axis=0, dtype=float)
    return rows[rank_within(sources[rows], likeness) == 0]


def _as_hard_as(doubtful_are_namesakes: Mask, sure: Ints, sure_are_namesakes: Mask, count: int) -> Ints:
    """Most sure links join equal names, which any model gets right. Take only as many as the doubtful pairs have."""
    easy, hard = sure[sure_are_namesakes], sure[~sure_are_namesakes]
    wanted_easy = round(count * doubtful_are_namesakes.mean())
    return np.concatenate([easy[:wanted_easy], hard, easy[wanted_easy:]])[:count]
