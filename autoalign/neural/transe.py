"""The losses of the attribute and structure modules, with their gradients written out for speed."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

MARGIN = 0.5
_NEGATIVES = 32  # the size of a group, within which hard negatives are sought


def transe_gradients(query: Tensor, tail: Tensor, tail_ids: Tensor) -> tuple[Tensor, Tensor]:
    """Gradients of max(0, margin + |query - tail|² - |query - negative|²) / 2 for unit tails.

    The hard negative is the nearest other tail in a small group of the batch. It is held fixed.
    """
    negative, lead = _nearest_negatives(query, tail, tail_ids)
    violated = (2 * lead < MARGIN)[:, None]
    query_gradient = tail.index_select(0, negative).sub_(tail)
    tail_gradient = tail - query
    return query_gradient.mul_(violated), tail_gradient.mul_(violated)


def _nearest_negatives(query: Tensor, tail: Tensor, tail_ids: Tensor) -> tuple[Tensor, Tensor]:
    """The row of each query's negative, and by how much its own tail leads that negative in dot product."""
    count, size = len(query), min(_NEGATIVES, len(query))
    negative, lead = torch.empty(count, dtype=torch.long, device=query.device), query.new_empty(count)
    # Rows left over after the whole groups are served by one more group, which overlaps the one before it.
    last_group, whole_groups = slice(count - size, count), slice(0, count // size * size)
    for rows in (last_group, whole_groups):
        queries, tails, ids = (part[rows].unflatten(0, (-1, size)) for part in (query, tail, tail_ids))
        scores = queries @ tails.mT
        own = scores.diagonal(dim1=1, dim2=2).clone()
        same_tail = ids[:, :, None] == ids[:, None, :]
        best, place = scores.masked_fill_(same_tail, -torch.inf).max(2)
        group_starts = torch.arange(rows.start, rows.stop, size, device=query.device)
        lead[rows] = (own - best).flatten()
        negative[rows] = (group_starts[:, None] + place).flatten()
    return negative, lead


def turn_towards(vectors: Tensor, goals: Tensor, rate: float) -> None:
    """For unit vectors, a step down the gradient of 1 - cos(vector, goal), in place."""
    vectors.add_(goals, alpha=rate)
    normalize(vectors, out=vectors)


@torch.no_grad()
def descend(module: torch.nn.Module, rate: float) -> None:
    """One step down the gradient, clipped row by row."""
    for parameter in module.parameters():
        if (gradient := parameter.grad) is not None:
            parameter.addcdiv_(gradient, gradient.norm(dim=-1, keepdim=True).clamp(min=1), value=-rate)
    module.zero_grad()
