"""The margin loss on head + predicate ≈ tail, with its gradient written out for speed."""

import torch
from torch import Tensor

MARGIN = 0.5
_RIVALS = 32


def transe_gradients(query: Tensor, tail: Tensor, tail_ids: Tensor) -> tuple[Tensor, Tensor]:
    """Gradients of max(0, margin + |query - tail|² - |query - rival|²) / 2 for unit tails.

    The rival is the nearest other tail in a small group of the batch. It is held fixed.
    """
    size = min(_RIVALS, len(query))
    whole = len(query) // size * size
    rival = torch.empty(len(query), dtype=torch.long, device=query.device)
    gap = query.new_empty(len(query))
    for start, stop in ((len(query) - size, len(query)), (0, whole)):
        groups = [part[start:stop].unflatten(0, (-1, size)) for part in (query, tail, tail_ids)]
        scores = groups[0] @ groups[1].mT
        own = scores.diagonal(dim1=1, dim2=2).clone()
        best, at = scores.masked_fill_(groups[2][:, :, None] == groups[2][:, None, :], -torch.inf).max(2)
        gap[start:stop] = (own - best).flatten()
        rival[start:stop] = (at + torch.arange(start, stop, size, device=at.device)[:, None]).flatten()
    violated = (2 * gap < MARGIN)[:, None]
    return tail.index_select(0, rival).sub_(tail).mul_(violated), (tail - query).mul_(violated)


@torch.no_grad()
def descend(module: torch.nn.Module, rate: float) -> None:
    """One step down the gradient, clipped row by row."""
    for parameter in module.parameters():
        if (gradient := parameter.grad) is not None:
            parameter.addcdiv_(gradient, gradient.norm(dim=-1, keepdim=True).clamp(min=1), value=-rate)
    module.zero_grad()
