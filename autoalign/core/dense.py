"""Dense vectors: comparing and searching them.

The search is NumPy's own matrix product. faiss crashes beside PyTorch on macOS, as each brings its own OpenMP.
"""

import math
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from autoalign.core.arrays import Floats, Ints, blocks, incidence
from autoalign.core.parallel import even_blocks, in_threads

Vectors = NDArray[Any]  # floats, or what `as_bytes` makes of them

_BYTE = 127
EXACT_UP_TO = 2e9  # comparisons; above this, only the nearest clusters are searched
_PROBES = 12  # the clusters that a query searches
_SAMPLE_A_CLUSTER, _CLUSTERING_ROUNDS = 30, 3
_SCORES_A_BLOCK, _LEAST_BLOCK = 1 << 20, 64
_FEW = 32  # up to this many, taking the best again and again is faster than partitioning


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Floats:
        """One vector for each text."""

    def sketch(self, texts: Sequence[str]) -> Floats:
        """Rougher vectors, where those take less time. They are comparable only with each other."""


def unit_vectors(vectors: Floats) -> Floats:
    """Rows of length one. A row of zeros stays as it is."""
    return (vectors / np.sqrt(np.vecdot(vectors, vectors))[:, None].clip(1e-12)).astype(np.float32, copy=False)


def as_bytes(vectors: Floats) -> Vectors:
    """Unit vectors quantised to int8, in a quarter of the memory. Their cosines err by about 0.003."""
    packed = np.empty(vectors.shape, np.int8)
    for block in blocks(len(vectors), 1 << 12):
        packed[block] = np.rint(vectors[block] * _BYTE)
    return packed


def _as_floats(vectors: Vectors) -> Floats:
    return vectors * np.float32(1 / _BYTE) if vectors.dtype == np.int8 else vectors


def paired(source: Vectors, target: Vectors, rows: Ints, columns: Ints) -> Floats:
    """The dot product of each pair of rows."""
    scores = np.empty(len(rows), np.float32)
    for block in blocks(len(rows), 1 << 9):
        scores[block] = np.vecdot(_as_floats(source.take(rows[block], 0)), _as_floats(target.take(columns[block], 0)))
    return scores


def nearest(
    queries: Vectors, items: Vectors, k: int, metric: str = "dot", exact_up_to: float = EXACT_UP_TO
) -> tuple[Ints, Ints]:
    """The k nearest items to each query, as (query, item), best first. `metric` may be euclidean or manhattan."""
    if not len(queries) or not len(items):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    search = _search_all if len(queries) * len(items) <= exact_up_to else _search_clusters
    scores, found = search(_as_floats(queries), _as_floats(items), min(k, len(items)), metric)
    rows, places = np.nonzero(np.isfinite(scores))
    return rows, found[rows, places]


def _search_all(queries: Floats, items: Floats, k: int, metric: str = "dot") -> tuple[Floats, Ints]:
    scores, found = np.empty((len(queries), k), np.float32), np.empty((len(queries), k), np.int64)

    def search(block: slice) -> None:
        scores[block], found[block] = _take_best(_closeness(queries[block], items, metric), k)

    in_threads(search, blocks(len(queries), max(_SCORES_A_BLOCK // len(items), _LEAST_BLOCK)))
    return scores, found


def _search_clusters(queries: Floats, items: Floats, k: int, metric: str) -> tuple[Floats, Ints]:
    """Approximate search by an inverted file (IVF): only the nearest clusters. A missing result scores -inf."""
    centres = _centres(items, min(math.isqrt(4 * len(items)), len(items)))
    members_of = _rows_by_cluster(items, centres, 1)
    scores, found = np.full((len(queries), k), -np.inf, np.float32), np.zeros((len(queries), k), np.int64)

    def search(block: slice) -> None:
        visitors_of = _rows_by_cluster(queries[block], centres, min(_PROBES, len(centres)))
        for members, in_block in zip(members_of, visitors_of, strict=True):
            if len(members):
                visitors = in_block + block.start
                new_scores, at = _search_all(queries[visitors], items[members], min(k, len(members)), metric)
                scores[visitors], kept = _take_best(np.hstack([scores[visitors], new_scores]), k)
                found[visitors] = np.take_along_axis(np.hstack([found[visitors], members[at]]), kept, 1)

    in_threads(search, even_blocks(len(queries), len(queries)))
    return scores, found


def _closeness(queries: Floats, items: Floats, metric: str) -> Floats:
    """A score for each query and item, which orders one query's items as the metric does."""
    if metric == "manhattan":
        from scipy.spatial.distance import cdist

        return -cdist(queries, items, "cityblock")
    products = queries @ items.T
    if metric == "euclidean":
        products -= np.vecdot(items, items) / 2
    return products


def _take_best(scores: Floats, k: int) -> tuple[Floats, Ints]:
    """Each row's k highest scores and their columns, best first. It may overwrite `scores`."""
    if k > _FEW:
        columns = np.argpartition(scores, -k)[:, -k:]
        best = np.take_along_axis(scores, columns, 1)
        order = np.argsort(-best, kind="stable")
        return np.take_along_axis(best, order, 1), np.take_along_axis(columns, order, 1)
    rows = np.arange(len(scores))
    best, columns = np.empty((len(scores), k), np.float32), np.empty((len(scores), k), np.int64)
    for place in range(k):
        column = scores.argmax(1)
        best[:, place], columns[:, place] = scores[rows, column], column
        scores[rows, column] = -np.inf
    return best, columns


def _centres(items: Floats, count: int) -> Floats:
    """Spherical k-means, on an evenly spaced sample."""
    sample = items[:: max(len(items) // (_SAMPLE_A_CLUSTER * count), 1)]
    centres = unit_vectors(sample[:: len(sample) // count])
    for _ in range(_CLUSTERING_ROUNDS):
        homes = _search_all(sample, centres, 1)[1].ravel()
        membership = incidence(homes, np.arange(len(sample)), (len(centres), len(sample)))
        centres = unit_vectors(membership @ sample)
    return centres


def _rows_by_cluster(vectors: Floats, centres: Floats, each: int) -> list[Ints]:
    """The inverted lists: for each centre, the vectors that have it among their `each` nearest."""
    clusters = _search_all(vectors, centres, each)[1].ravel()
    table = incidence(clusters, np.repeat(np.arange(len(vectors)), each), (len(centres), len(vectors)))
    return np.split(table.indices, table.indptr[1:-1])
