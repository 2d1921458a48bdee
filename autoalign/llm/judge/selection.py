"""Selects the control pairs: those whose answers are known, and so show how far a judge can be trusted."""

from dataclasses import dataclass, field

import numpy as np

from autoalign.core.arrays import Floats, Ints, Mask, rank_within
from autoalign.core.candidates import Candidates
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.linking.asking import next_questions
from autoalign.linking.comparisons import RIVALS
from autoalign.llm.judge.questions import are_namesakes

_SURE = 0.95
_CONTROLS_OF_A_KIND = 0.1  # as a share of the questions
_FEWEST_OF_A_KIND, _MOST_OF_A_KIND = 8, 20
_SAMPLE_SIZE = 2000  # of the sure links and rivals, from which the controls are taken


@dataclass(frozen=True, eq=False)
class Controls:
    sure: Pairs
    rivals: Pairs  # of sure links
    stand_ins: Pairs = field(default_factory=Pairs)  # those of `sure` that are only the likeliest of a run in doubt


def select_controls(candidates: Candidates, source: Entities, target: Entities, most: int, seed: int) -> Controls:
    """For a judge that gets `most` questions in all. There are none if nothing is in doubt."""
    pairs, confidence = candidates.pairs, candidates.confidence.astype(float).round(4)
    # The random order is one of nodes, so a run with more questions asks the same controls, and then some more.
    priority = np.random.default_rng(seed).exponential(size=source.size)[pairs.source]
    count = min(int(np.clip(_CONTROLS_OF_A_KIND * most, _FEWEST_OF_A_KIND, _MOST_OF_A_KIND)), most // 3)

    doubtful = next_questions(candidates, _MOST_OF_A_KIND)
    if not count or not len(doubtful):
        return Controls(Pairs(), Pairs())

    def sampled(rows: Ints) -> Ints:
        return rows[np.argsort(priority[rows], kind="stable")][:_SAMPLE_SIZE]

    def namesakes(rows: Ints) -> Mask:
        return np.array([are_namesakes(source, target, pairs.source[row], pairs.target[row]) for row in rows], bool)

    is_sure = _surest(candidates.chosen, confidence, count)
    sure, rivals = sampled(np.flatnonzero(is_sure)), sampled(_best_rivals(candidates, is_sure))
    sure = _stratified(namesakes(doubtful), sure, namesakes(sure), count)
    return Controls(pairs[sure], pairs[rivals[:count]], pairs[sure[confidence[sure] < _SURE]])


def _surest(chosen: Mask, confidence: Floats, count: int) -> Mask:
    """The sure links, or the `count` likeliest pairs if those are too few. A run with no links needs a judge most."""
    likeliest = np.sort(confidence[chosen])[-count:]
    return chosen & (confidence >= likeliest.min(initial=_SURE))


def _best_rivals(candidates: Candidates, is_sure: Mask) -> Ints:
    """For each sure link, the other target that looks most like its source, and is surely no duplicate."""
    sources = candidates.pairs.source
    rows = np.flatnonzero(np.isin(sources, sources[is_sure]) & ~is_sure & (candidates.confidence < 1 - _SURE))
    likeness = np.sum(
        [weights[rows] for name, weights in candidates.evidence.items() if name != RIVALS], axis=0, dtype=float
    )
    return rows[rank_within(sources[rows], likeness) == 0]


def _stratified(doubtful_are_namesakes: Mask, sure: Ints, sure_are_namesakes: Mask, count: int) -> Ints:
    """Sure links with the same share of equal names as the doubtful pairs have, since any model gets those right."""
    easy, hard = sure[sure_are_namesakes], sure[~sure_are_namesakes]
    wanted_easy = round(count * doubtful_are_namesakes.mean())
    return np.concatenate([easy[:wanted_easy], hard, easy[wanted_easy:]])[:count]
