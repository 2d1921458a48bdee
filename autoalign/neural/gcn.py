"""A two-layer graph convolution with highway gates, over both graphs at once."""

from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array, diags_array, eye_array
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize

_LAYERS = 2
_FIRST_SCALE = 5.0  # a mean of neighbours is far shorter than the vector that it is mixed with


class HighwayGCN(nn.Module):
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
