"""Dense vectors: comparing and searching them."""

import math
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from autoalign.core.arrays import Floats, Ints, blocks

EXACT_UP_TO = 2e9  # comparisons; above this, only the nearest clusters are searched
_PROBES = 12


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Floats:
        """One vector for each text."""


def unit_vectors(vectors: Floats) -> Floats:
    """Rows of length one. A row of zeros stays as it is."""
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)).astype(np.float32, copy=False)


def paired(source: Floats, target: Floats, rows: Ints, columns: Ints) -> Floats:
    """The dot product of each pair of rows."""
    scores = np.empty(len(rows), np.float32)
    for block in blocks(len(rows), 1 << 12):
        scores[block] = np.einsum("ij,ij->i", source[rows[block]], target[columns[block]])
    return scores


def nearest(
    queries: Floats, items: Floats, k: int, metric: str = "dot", exact_up_to: float = EXACT_UP_TO
) -> tuple[Ints, Ints]:
    """The k nearest items to each query, as (query, item), best first."""
    import faiss

    if not len(queries) or not len(items):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    code = {"dot": faiss.METRIC_INNER_PRODUCT, "euclidean": faiss.METRIC_L2, "manhattan": faiss.METRIC_L1}[metric]
    index: Any = faiss.IndexFlat(items.shape[1], code)
    if len(queries) * len(items) > exact_up_to:
        index = faiss.IndexIVFFlat(index, items.shape[1], math.isqrt(len(items)), code)
        index.nprobe = _PROBES
        index.train(items)
    index.add(items)
    found = index.search(queries, min(k, len(items)))[1]
    rows, places = np.nonzero(found >= 0)
    return rows, found[rows, places]
