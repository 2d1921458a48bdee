"""Links from an embedding alone: nearest candidates, a cosine threshold and an assignment."""

from dataclasses import replace

import numpy as np

from autoalign.core.arrays import Floats, Mask, mask_of
from autoalign.core.candidates import Candidates
from autoalign.core.pairs import Pairs
from autoalign.core.progress import stage
from autoalign.entities.rules import Rules
from autoalign.neural.assignment import assign
from autoalign.neural.similarity import NEIGHBOURHOOD, nearest_pairs
from autoalign.neural.space import Space
from autoalign.settings import Settings

_BOOTSTRAP_EPOCHS = 2


def infer(space: Space, rules: Rules, settings: Settings, known: Pairs) -> Candidates:
    """`known` is what the embedding was trained on. Each round of bootstrapping adds the mutual matches to it."""
    for _ in range(settings.bootstrap):
        found = _decide(space, rules, replace(settings, assignment="mutual"))
        mutual = found.pairs[found.chosen & (found.confidence >= cosine_threshold(space, settings))]
        is_new = ~np.isin(mutual.source, known.source) & ~np.isin(mutual.target, known.target)
        links = known + mutual[is_new]
        space.train(settings.epochs or _BOOTSTRAP_EPOCHS, (links.source, links.target))
    return _decide(space, rules, settings)


def cosine_threshold(space: Space, settings: Settings) -> float:
    return space.threshold if settings.threshold is None else settings.threshold


def _decide(space: Space, rules: Rules, settings: Settings) -> Candidates:
    sources, targets = rules.open_nodes(rules.linkable)
    k = max(settings.top_k or 0, NEIGHBOURHOOD)
    similarity = settings.similarity or space.similarity
    one_to_one = settings.assignment != "greedy"
    with stage("Finding the nearest"):
        pairs, scores, cosines = nearest_pairs(space, sources, targets, similarity, k, both_ways=one_to_one)
    allowed = rules.allow(pairs)
    pairs, scores, cosines = pairs[allowed], scores[allowed], cosines[allowed]

    above = cosines >= cosine_threshold(space, settings)
    chosen = _assign_among(above, pairs, scores, settings)
    # What is left is assigned too, so that a saved run can be cut at a lower threshold.
    free = ~np.isin(pairs.source, pairs.source[chosen])
    if one_to_one:
        free &= ~np.isin(pairs.target, pairs.target[chosen])
    chosen |= _assign_among(free & ~above, pairs, scores, settings)
    return Candidates(pairs, scores, cosines, chosen)


def _assign_among(eligible: Mask, pairs: Pairs, scores: Floats, settings: Settings) -> Mask:
    rows = np.flatnonzero(eligible)
    gains = scores[rows] - scores[rows].min(initial=np.inf) + 0.01
    chosen = assign(settings.assignment, pairs[rows], gains)
    return mask_of(rows[chosen], len(pairs))
