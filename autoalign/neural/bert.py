"""The default sentence encoder, run straight from its weights.

Importing sentence-transformers takes longer than aligning a small pair. This also
wastes nothing on padding, and uses 8-bit weights for long jobs on a CPU.
"""

import json
import warnings
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from autoalign.core.arrays import Floats, blocks
from autoalign.neural.hub import model_file
from autoalign.progress import track

_MOST_TOKENS = 32
_TOKENS_A_BATCH = 768
_LONG_JOB = 500


class Bert:
    def __init__(self, model: str, device: torch.device) -> None:
        self._device = device
        self._config = json.loads(Path(model_file(model, "config.json")).read_bytes())
        self._tokenizer = Tokenizer.from_file(model_file(model, "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._weight = cache(safe_open(model_file(model, "model.safetensors"), "pt", str(device)).get_tensor)
        self._linear = cache(self._make_linear)

    def encode(self, texts: Sequence[str]) -> Floats:
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch(texts)]
        lengths = np.array([len(ids) for ids in tokens])
        batches = []
        for length in np.unique(lengths):
            equally_long = np.flatnonzero(lengths == length)
            batches += [equally_long[block] for block in blocks(len(equally_long), _TOKENS_A_BATCH // length)]
        in_8_bits = len(texts) > _LONG_JOB and self._device.type == "cpu" and torch.backends.quantized.engine == "x86"
        vectors = np.empty((len(texts), self._config["hidden_size"]), np.float32)
        for batch in track("Encoding names", batches):
            ids = torch.tensor([tokens[at] for at in batch], device=self._device)
            vectors[batch] = self._forward(ids, in_8_bits).mean(1).cpu().numpy()
        return vectors

    @torch.inference_mode()
    def _forward(self, ids: Tensor, in_8_bits: bool) -> Tensor:
        state = self._weight("embeddings.word_embeddings.weight")[ids]
        state += self._weight("embeddings.position_embeddings.weight")[: ids.shape[1]]
        state = self._norm("embeddings", state + self._weight("embeddings.token_type_embeddings.weight")[0])
        for number in range(self._config["num_hidden_layers"]):
            state = self._layer(f"encoder.layer.{number}", state, in_8_bits)
        return state

    def _layer(self, layer: str, state: Tensor, in_8_bits: bool) -> Tensor:
        def linear(name: str, inputs: Tensor) -> Tensor:
            return self._linear(f"{layer}.{name}", in_8_bits)(inputs)

        heads = (self._config["num_attention_heads"], -1)
        query, key, value = (
            linear(f"attention.self.{part}", state).unflatten(2, heads).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        state = self._norm(f"{layer}.attention.output", linear("attention.output.dense", attended).add_(state))
        widened = functional.gelu(linear("intermediate.dense", state))
        return self._norm(f"{layer}.output", linear("output.dense", widened).add_(state))

    def _norm(self, part: str, state: Tensor) -> Tensor:
        scale, shift = (self._weight(f"{part}.LayerNorm.{name}") for name in ("weight", "bias"))
        return functional.layer_norm(state, scale.shape, scale, shift, self._config["layer_norm_eps"])

    def _make_linear(self, name: str, in_8_bits: bool) -> Callable[[Tensor], Tensor]:
        weight, bias = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        if not in_8_bits:
            return partial(functional.linear, weight=weight, bias=bias)
        scales = weight.abs().amax(1).double() / 127
        with warnings.catch_warnings(action="ignore"):  # PyTorch has deprecated this, with no successor as fast
            rounded = torch.quantize_per_channel(weight, scales, torch.zeros_like(scales).long(), 0, torch.qint8)
        packed = torch.ops.quantized.linear_prepack(rounded, bias)
        return lambda inputs: torch.ops.quantized.linear_dynamic(inputs, packed, True)
