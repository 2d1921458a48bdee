"""Each gradient that is written by hand, against autograd."""

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array
from torch.nn.functional import normalize

from autoalign.neural.nmn_layers import HighwayGCN
from autoalign.neural.transe import MARGIN, transe_gradients, turn_towards

GROUP = 32


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("count", [1, 5, GROUP, 2 * GROUP + 7])
def test_the_margin_loss(count):
    ids = torch.randint(40, (count,))
    tail = normalize(torch.randn(40, 8).double())[ids].requires_grad_()
    query = (tail.detach() + torch.randn(count, 8) / 3).requires_grad_()
    loss = 0 * (query + tail).sum()
    for row in range(count):
        start = max(min(row // GROUP * GROUP, count - GROUP), 0)
        rivals = [other for other in range(start, min(start + GROUP, count)) if ids[other] != ids[row]]
        if rivals:
            near = (query[row] - tail[row]).square().sum()
            far = (query[row] - tail[rivals].detach()).square().sum(1).min()
            loss = loss + (MARGIN + near - far).relu() / 2
    wanted = torch.autograd.grad(loss, (query, tail))
    torch.testing.assert_close(transe_gradients(query.detach(), tail.detach(), ids), wanted)
    assert count < GROUP or 0 < wanted[0].any(1).sum() < count, "some rows must be inside the margin, and some not"


def test_the_pull_between_structure_and_attributes():
    vectors, goals = normalize(torch.randn(2, 10, 8).double(), dim=2)
    start, rate = vectors.clone().requires_grad_(), 1e-6
    (gradient,) = torch.autograd.grad((1 - torch.cosine_similarity(start, goals)).sum(), start)
    turn_towards(vectors, goals, rate)
    torch.testing.assert_close((start - vectors) / rate, gradient, atol=1e-5, rtol=0)


def test_the_graph_convolution():
    edges = np.triu(np.random.default_rng(0).random((9, 9)) < 0.3, 1)
    network = HighwayGCN(torch.randn(9, 3), csr_array((edges | edges.T).astype(np.float32))).double()

    def states(features):
        return torch.func.functional_call(network, {"features": features}, ())

    assert torch.autograd.gradcheck(states, torch.randn(9, 3).double().requires_grad_())
