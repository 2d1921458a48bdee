"""The predicate module: TransE between pseudo-types brings equivalent predicates together."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from autoalign.core.arrays import Ints, row_sizes, spans
from autoalign.neural.proximity import ProximityGraph
from autoalign.neural.transe import MARGIN, descend
from autoalign.settings import Aggregation

_BATCH, _STEPS = 512, 10
_RATE, _TYPE_RATE = 0.5, 0.02
# Translations between types are shortened for entities, whose values should count for more than their sort.
_SHORTENING = 0.3


class PredicateModule(nn.Module):
    def __init__(self, graph: ProximityGraph, dimensions: int, aggregation: Aggregation) -> None:
        super().__init__()
        self._graph, self._aggregation = graph, aggregation
        self.types = nn.Parameter(normalize(torch.randn(graph.type_sets.shape[1], dimensions)))
        self.attention = nn.Parameter(torch.zeros(dimensions))
        members = graph.type_sets.T @ graph.set_sizes
        rarity = np.log1p(graph.set_sizes.sum() / members.clip(1))
        self.rarity = nn.Buffer(torch.tensor(rarity).float())

    def pseudo_types(self, sets: Ints) -> Tensor:
        table, device = self._graph.type_sets, self.types.device
        owner, at = spans(table.indptr[sets], row_sizes(table, sets))
        rows, types = torch.as_tensor(owner, device=device), torch.as_tensor(table.indices[at], device=device)
        vectors = normalize(self.types.index_select(0, types))
        weights = self.rarity[types] if self._aggregation == "weighted" else (vectors @ self.attention).exp()
        totals = vectors.new_zeros(len(sets), vectors.shape[1]).index_add(0, rows, vectors * weights[:, None])
        return normalize(totals)  # this also stands for the division in attention's softmax

    def train_epoch(self, predicates: Tensor, random: np.random.Generator) -> None:
        """`predicates` is the table that the other modules use too."""
        graph, device = self._graph, self.types.device
        if not len(graph.triples):
            return
        predicate = graph.triples[:, 1]
        share = graph.counts / np.bincount(predicate, graph.counts)[predicate]
        for _ in range(_STEPS):
            batch = random.permutation(len(graph.triples))[:_BATCH]
            heads, used, tails = graph.triples[batch].T
            negatives = random.integers(len(graph.set_sizes), size=len(batch))
            head, tail, negative = self.pseudo_types(np.concatenate([heads, tails, negatives])).chunk(3)
            rows = torch.as_tensor(used, device=device)
            translation = (predicates[rows] / _SHORTENING).requires_grad_()
            near, far = ((head + translation - end).square().sum(1) for end in (tail, negative))
            is_false = torch.as_tensor(negatives != tails, device=device)
            losses = (MARGIN + near - far).relu() * is_false + near
            (losses * torch.as_tensor(share[batch], device=device)).sum().backward()
            assert translation.grad is not None
            predicates.index_add_(0, rows, translation.grad, alpha=-_RATE * _SHORTENING / 2)
            descend(self, _TYPE_RATE)
