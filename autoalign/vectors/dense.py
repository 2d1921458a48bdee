"""Nearest dense vectors, block by block, on the CPU or CUDA."""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from autoalign.arrays import Floats, Ints, blocks
from autoalign.errors import AutoAlignError

EXACT_UP_TO = 2e9  # comparisons; above this, only the nearest clusters are searched
_PROBES = 12
_ORDERS = {"manhattan": 1, "euclidean": 2}
_BLOCK = 1 << 22


def pick_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise AutoAlignError(f"--device {name}: PyTorch finds no such CUDA device on this machine")
    return device


def nearest(
    queries: Tensor, items: Tensor, k: int, metric: str = "dot", exact_up_to: float = EXACT_UP_TO
) -> tuple[Ints, Ints, Floats]:
    """The k most similar items to each query, as (query, item, similarity), best first. Distance d counts as 1 - d."""
    k = min(k, len(items))
    search = _exact if len(queries) * len(items) <= exact_up_to else _clustered
    scores, found = (part.cpu().numpy().ravel() for part in search(queries, items, k, metric))
    real = np.isfinite(scores)
    return np.repeat(np.arange(len(queries)), k)[real], found[real], scores[real]


def paired(source: Tensor, target: Tensor, rows: Ints, columns: Ints) -> Floats:
    """The dot product of each pair of rows."""
    scores = np.empty(len(rows), np.float32)
    for block in blocks(len(rows), 1 << 12):
        left = source.index_select(0, torch.as_tensor(rows[block], device=source.device))
        right = target.index_select(0, torch.as_tensor(columns[block], device=target.device))
        scores[block] = left.mul_(right).sum(1).cpu().numpy()
    return scores


def _exact(queries: Tensor, items: Tensor, k: int, metric: str) -> tuple[Tensor, Tensor]:
    scores, found = queries.new_empty(len(queries), k), queries.new_empty(len(queries), k, dtype=torch.long)
    for block in blocks(len(queries), max(_BLOCK // max(len(items), 1), 64)):
        rows = queries[block]
        alike = rows @ items.T if metric == "dot" else 1 - torch.cdist(rows, items, p=_ORDERS[metric])
        scores[block], found[block] = alike.topk(k)
    return scores, found


def _clustered(queries: Tensor, items: Tensor, k: int, metric: str) -> tuple[Tensor, Tensor]:
    centres = _centres(items, math.isqrt(4 * len(items)))
    homes = _exact(items, centres, 1, "dot")[1]
    visits = _exact(queries, centres, min(_PROBES, len(centres)), "dot")[1]
    scores = queries.new_full((len(queries), k), -math.inf)
    found = torch.zeros_like(scores, dtype=torch.long)
    for members, visitors in zip(
        _rows_by_value(homes, len(centres)), _rows_by_value(visits, len(centres)), strict=True
    ):
        here, at = _exact(queries[visitors], items[members], min(k, len(members)), metric)
        scores[visitors], kept = torch.cat([scores[visitors], here], 1).topk(k)
        found[visitors] = torch.cat([found[visitors], members[at]], 1).gather(1, kept)
    return scores, found


def _centres(items: Tensor, count: int) -> Tensor:
    sample = items[:: max(len(items) // (30 * count), 1)]
    centres = normalize(sample[:: max(len(sample) // count, 1)])
    for _ in range(5):
        homes = _exact(sample, centres, 1, "dot")[1][:, 0]
        centres = normalize(centres.mul(1e-6).index_add_(0, homes, sample))
    return centres


def _rows_by_value(table: Tensor, size: int) -> tuple[Tensor, ...]:
    flat = table.flatten()
    return (flat.argsort(stable=True) // table.shape[1]).split(flat.bincount(minlength=size).tolist())
