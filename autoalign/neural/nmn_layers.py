"""The layers of the Neighborhood Matching Network: a graph convolution, and the matching of neighbourhoods."""

from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array, diags_array, eye_array
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize

from autoalign.core.arrays import rank_within, row_numbers

_LAYERS = 2
_FIRST_SCALE = 5.0  # a mean of neighbours is far shorter than the vector that it is mixed with

_CONSIDERED, _SAMPLED = 24, 5
_MATCHING_WEIGHT, _SHARPNESS = 0.1, 10.0
_ABSENT = -1e4


class HighwayGCN(nn.Module):
    """A two-layer graph convolution with highway gates, over both graphs at once."""

    def __init__(self, features: Tensor, adjacent: csr_array) -> None:
        super().__init__()
        size, dimensions = features.shape
        looped = adjacent + eye_array(size, dtype=np.float32)
        scale = diags_array(1 / np.sqrt(looped.sum(axis=1)))
        mixing = csr_array(scale @ looped @ scale)
        self.columns = nn.Buffer(torch.tensor(mixing.indices))
        self.offsets = nn.Buffer(torch.tensor(mixing.indptr[:-1]))
        self.shares = nn.Buffer(torch.tensor(mixing.data).float())
        self.features = nn.Parameter(features)
        self.scales = nn.Parameter(torch.full((_LAYERS, dimensions), _FIRST_SCALE))
        self.gates = nn.ModuleList(nn.Linear(dimensions, dimensions) for _ in range(_LAYERS))

    @torch.no_grad()
    def start_alike(self, links: Tensor) -> None:
        """Linked entities start alike, so that their neighbours have something in common from the first step."""
        middle = normalize(self.features[links].sum(1))
        self.features[links[:, 0]] = self.features[links[:, 1]] = middle

    def forward(self) -> Tensor:
        state: Tensor = self.features
        for scale, gate in zip(self.scales, self.gates, strict=True):
            mixed = _SymmetricProduct.apply(state * scale, self.columns, self.offsets, self.shares).relu()
            state = torch.lerp(state, mixed, gate(state).sigmoid())
        return normalize(state - state.mean(0))


class _SymmetricProduct(torch.autograd.Function):
    """A product with a symmetric sparse matrix, whose gradient is the same product."""

    @staticmethod
    def forward(context: Any, state: Tensor, columns: Tensor, offsets: Tensor, shares: Tensor) -> Tensor:
        context.matrix = columns, offsets, shares
        return embedding_bag(columns, state.detach(), offsets, mode="sum", per_sample_weights=shares)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None, None]:
        state_gradient = _SymmetricProduct.forward(context, gradients[0].contiguous(), *context.matrix)
        return state_gradient, None, None, None


class NeighbourhoodMatching(nn.Module):
    """Neighbour sampling, cross-graph attention between two neighbourhoods, and gated aggregation."""

    def __init__(self, adjacent: csr_array, dimensions: int) -> None:
        super().__init__()
        self.neighbours = nn.Buffer(torch.as_tensor(_neighbour_table(adjacent)))
        self.sampled = nn.Buffer(self.neighbours[:, :_SAMPLED].clone())
        self.sampling = nn.Parameter(torch.eye(dimensions))
        self.gate = nn.Linear(2 * dimensions, 1)
        # It starts by passing on half of each neighbour's vector, and half of what the other side leaves unmatched.
        half = torch.eye(dimensions) / 2
        self.output = nn.Parameter(torch.cat([half, half / _MATCHING_WEIGHT]))

    def expected_neighbour(self, states: Tensor, nodes: Tensor) -> Tensor:
        """The mean under the sampling distribution. Making it alike for linked entities is what trains the sampling."""
        chances = self._preferences(states, nodes).softmax(1)
        mean = chances[:, None] @ states[self.neighbours[nodes]]
        return normalize(mean.squeeze(1))

    @torch.no_grad()
    def sample(self, states: Tensor) -> None:
        """Keep each node's likeliest neighbours."""
        for nodes in torch.arange(len(states), device=states.device).split(2048):
            likeliest = self._preferences(states, nodes).topk(_SAMPLED).indices
            self.sampled[nodes] = self.neighbours[nodes].gather(1, likeliest)

    def forward(self, states: Tensor, sources: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        """Each entity's vector, joined to its neighbourhood as seen from the other's."""
        left, right = self.sampled[sources], self.sampled[targets]
        return (
            torch.cat([states[sources], self._aggregate(states, left, right)], 1),
            torch.cat([states[targets], self._aggregate(states, right, left)], 1),
        )

    def _preferences(self, states: Tensor, nodes: Tensor) -> Tensor:
        around = self.neighbours[nodes]
        sought = states[nodes] @ self.sampling
        preferences = (states[around] @ sought[:, :, None]).squeeze(2)
        return preferences.masked_fill(around < 0, _ABSENT)

    def _aggregate(self, states: Tensor, mine: Tensor, theirs: Tensor) -> Tensor:
        own, other = states[mine], states[theirs]
        likeness = _SHARPNESS * own @ other.mT
        attention = likeness.masked_fill(theirs[:, None] < 0, _ABSENT).softmax(2)
        unmatched = own - attention @ other
        joined = torch.cat([own, _MATCHING_WEIGHT * unmatched], 2)
        present = (mine >= 0)[:, :, None]
        gated = self.gate(joined).sigmoid() * present * joined
        mean = gated.sum(1) / present.sum(1)
        return mean @ self.output


def _neighbour_table(adjacent: csr_array) -> np.ndarray:
    """Each node's best-connected neighbours, padded with -1. A node with none is its own neighbour."""
    node, degree = row_numbers(adjacent), np.diff(adjacent.indptr)
    place = rank_within(node, degree[adjacent.indices])
    table = np.full((len(degree), _CONSIDERED), -1)
    table[:, 0] = np.arange(len(degree))
    kept = place < _CONSIDERED
    table[node[kept], place[kept]] = adjacent.indices[kept]
    return table
