"""Nearest candidates in an embedding, and how similar each pair is."""

import math

import numpy as np
import torch
from torch.nn.functional import pairwise_distance

from autoalign.core.arrays import Floats, Ints, blocks, rank_within
from autoalign.core.dense import nearest, unit_vectors
from autoalign.core.pairs import Pairs
from autoalign.neural.space import Space
from autoalign.settings import Similarity

NEIGHBOURHOOD = 10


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
        # A hub is near everything, so nearness to it means less.
        scores = cosines - (_crowding(pairs.source, cosines) + _crowding(pairs.target, cosines)) / 2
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


def _crowding(end: Ints, cosines: Floats) -> Floats:
    """For each pair, the mean cosine between this end and its nearest candidates."""
    near = rank_within(end, cosines) < NEIGHBOURHOOD
    return np.bincount(end, cosines * near)[end] / np.bincount(end, near)[end]
