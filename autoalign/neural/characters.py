"""The three ways to compose a value's characters into one vector. Both graphs share the encoder."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize

from autoalign.core.arrays import Ints, spans
from autoalign.core.sparse import LETTERS, frequencies, letter_codes, ngrams, rarity, unit_rows
from autoalign.settings import ValueEncoder

_MOST_TRIGRAMS = 500  # the rarest of a long text, wherever in it they stand


class BagEncoder(nn.Module):
    """A weighted sum of one vector for each character or n-gram."""

    rate = 0.02

    def __init__(self, features: csr_array, dimensions: int) -> None:
        super().__init__()
        self._features = features[:, np.flatnonzero(frequencies(features))]
        self.table = nn.Parameter(torch.randn(max(self._features.shape[1], 1), dimensions) / dimensions**0.5)

    def forward(self, values: Ints) -> Tensor:
        return normalize(_SparseProduct.apply(self._features[values], self.table))


class _SparseProduct(torch.autograd.Function):
    """The gradient is such a product too, and several times faster than that of `embedding_bag`."""

    @staticmethod
    def forward(context: Any, rows: csr_array, table: Tensor) -> Tensor:
        context.rows = rows
        return _times(rows, table)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, _times(context.rows.T.tocsr(), gradient)


def _times(rows: csr_array, table: Tensor) -> Tensor:
    columns, offsets, weights = (
        torch.as_tensor(part, device=table.device) for part in (rows.indices, rows.indptr[:-1], rows.data)
    )
    return embedding_bag(columns, table.detach(), offsets, mode="sum", per_sample_weights=weights)


class LstmEncoder(nn.Module):
    """The last state of an LSTM that has read the whole value."""

    rate = 0.002

    def __init__(self, values: Sequence[str], dimensions: int) -> None:
        super().__init__()
        self._letters, self._lengths = letter_codes([value or " " for value in values])
        self._starts = np.cumsum(self._lengths) - self._lengths
        self.characters = nn.Embedding(LETTERS, 32)
        self.lstm = nn.LSTM(32, dimensions, batch_first=True)
        with torch.no_grad():  # an open forget gate keeps the start of a value in the last state
            self.lstm.get_parameter("bias_ih_l0")[dimensions : 2 * dimensions] = 3

    def forward(self, values: Ints) -> Tensor:
        lengths, device = self._lengths[values], self.characters.weight.device
        states = []
        for length in np.unique(lengths):
            starts = self._starts[values[lengths == length]]
            _, places = spans(starts, np.full(len(starts), length))
            letters = torch.as_tensor(self._letters[places].reshape(-1, length), dtype=torch.long, device=device)
            _, (last_state, _) = self.lstm(self.characters(letters))
            states.append(last_state[0])
        by_length = np.argsort(lengths, kind="stable")
        return normalize(torch.cat(states)[np.argsort(by_length)])


def value_encoder(kind: ValueEncoder, values: Sequence[str], dimensions: int) -> BagEncoder | LstmEncoder:
    if kind == "lstm":
        return LstmEncoder(values, dimensions)
    if kind == "ngram":
        trigrams = ngrams(values)
        return BagEncoder(unit_rows(trigrams, _MOST_TRIGRAMS, rarity(trigrams) + 0.1), dimensions)
    letters, lengths = letter_codes(values)
    places = np.repeat(np.arange(len(values)), lengths), letters
    counts = csr_array((np.ones(len(letters), np.float32), places), (len(values), LETTERS))
    return BagEncoder(unit_rows(counts), dimensions)
