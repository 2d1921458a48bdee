"""Links from an embedding alone: nearest candidates, a cosine threshold and an assignment."""

import math
from dataclasses import replace
from typing import Protocol

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pairwise_distance

from autoalign.core.arrays import Floats, Ints, Mask, blocks, mask_of, rank_within
from autoalign.core.candidates import Candidates
from autoalign.core.dense import nearest, unit_vectors
from autoalign.core.pairs import Pairs
from autoalign.core.progress import stage
from autoalign.entities.rules import Rules
from autoalign.neural.assignment import assign
from autoalign.settings import Settings, Similarity

_BOOTSTRAP_EPOCHS = 2
_NEIGHBOURHOOD = 10  # the k of CSLS, and the fewest candidates that an entity gets


class Space(Protocol):
    """What inference needs of an embedding."""

    threshold: float  # the default cosine for a link
    similarity: Similarity  # the default ranking

    def train(self, epochs: int, known: tuple[Ints, Ints]) -> None:
        """Train further, holding the two ends of each `known` link together."""

    def vectors(self) -> tuple[Tensor, Tensor]:
        """One vector for each node of the source, and of the target."""

    def pair_vectors(self, sources: Ints, targets: Ints) -> tuple[Tensor, Tensor]:
        """The vectors by which these pairs are finally compared."""
        source, target = self.vectors()
        return source[sources], target[targets]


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
    k = max(settings.top_k or 0, _NEIGHBOURHOOD)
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


def nearest_pairs(
    space: Space, sources: Ints, targets: Ints, similarity: Similarity, k: int, both_ways: bool
) -> tuple[Pairs, Floats, Floats]:
    """The k nearest targets of each source, and perhaps the reverse, with their similarities and cosines."""
    source, target = space.vectors()
    left, right = source[sources].cpu().numpy(), target[targets].cpu().numpy()
    by_angle = similarity in ("cosine", "csls")
    if by_angle:
        left, right = unit_vectors(left), unit_vectors(right)
    metric = "dot" if by_angle else similarity
    rows, columns = nearest(left, right, k, metric)
    pairs = Pairs(sources[rows], targets[columns])
    if both_ways or similarity == "csls":
        columns, rows = nearest(right, left, k, metric)
        pairs = Pairs.union(pairs, Pairs(sources[rows], targets[columns]))
    scores, cosines = _compare(space, pairs, similarity)
    if similarity == "csls":
        # Cross-domain similarity local scaling: a hub is near everything, so nearness to it means less.
        scores = cosines - (_local_mean(pairs.source, cosines) + _local_mean(pairs.target, cosines)) / 2
    return pairs, scores, cosines


def _compare(space: Space, pairs: Pairs, similarity: Similarity) -> tuple[Floats, Floats]:
    """Distances are negated, and the Manhattan one is scaled to the size of the Euclidean one."""
    scores, cosines = np.empty((2, len(pairs)), np.float32)
    for block in blocks(len(pairs), 1 << 11):
        left, right = space.pair_vectors(pairs.source[block], pairs.target[block])
        alike = cosine = torch.cosine_similarity(left, right)
        if similarity == "euclidean":
            alike = -pairwise_distance(left, right, eps=0)
        elif similarity == "manhattan":
            alike = -pairwise_distance(left, right, p=1, eps=0) / math.sqrt(2 * left.shape[1] / math.pi)
        scores[block], cosines[block] = alike.cpu().numpy(), cosine.cpu().numpy()
    return scores, cosines


def _local_mean(end: Ints, cosines: Floats) -> Floats:
    """For each pair, the mean cosine between this end and its nearest candidates."""
    near = rank_within(end, cosines) < _NEIGHBOURHOOD
    return np.bincount(end, cosines * near)[end] / np.bincount(end, near)[end]
