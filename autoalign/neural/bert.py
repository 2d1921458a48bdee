"""The default sentence encoder, run straight from its weights.

Importing sentence-transformers takes longer than aligning a small pair. This also wastes nothing on padding.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from autoalign.core.arrays import Floats, Ints, blocks
from autoalign.core.parallel import in_threads
from autoalign.core.progress import stage
from autoalign.neural.hub import pinned_file

_MOST_TOKENS = 32  # enough for a name, and it bounds the cost of a long text
_TOKENS_A_BATCH = 768


class Bert:
    def __init__(self, model: str, commit: str, device: torch.device) -> None:
        config, tokenizer, weights = (
            pinned_file(model, name, commit) for name in ("config.json", "tokenizer.json", "model.safetensors")
        )
        self._device = device
        self._config = json.loads(Path(config).read_bytes())
        self._tokenizer = Tokenizer.from_file(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._weight = cache(safe_open(weights, "pt", str(device)).get_tensor)

    def encode(self, texts: Sequence[str], layers: int | None = None) -> Floats:
        """The mean of each text's last states, or of those after the first few `layers`."""
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch(texts)]
        vectors = np.empty((len(texts), self._config["hidden_size"]), np.float32)

        @torch.inference_mode()
        def encode_batch(batch: Ints) -> None:
            state = self._embed(torch.tensor([tokens[at] for at in batch], device=self._device))
            with torch.autocast("cpu", torch.bfloat16, enabled=layers is not None and _has_bfloat16()):
                for number in range(self._config["num_hidden_layers"])[:layers]:
                    state = self._attend(f"encoder.layer.{number}.attention", state)
                    state = self._feed_forward(f"encoder.layer.{number}", state)
            vectors[batch] = state.float().mean(1).cpu().numpy()
            advance(len(batch))

        with stage("Encoding names", len(texts)) as advance, _one_thread_a_batch():
            in_threads(encode_batch, _equally_long_batches(tokens))
        return vectors

    def _embed(self, ids: Tensor) -> Tensor:
        words = self._weight("embeddings.word_embeddings.weight")[ids]
        positions = self._weight("embeddings.position_embeddings.weight")[: ids.shape[1]]
        first_segment = self._weight("embeddings.token_type_embeddings.weight")[0]
        return self._norm("embeddings", words + positions + first_segment)

    def _attend(self, part: str, state: Tensor) -> Tensor:
        def by_head(name: str) -> Tensor:
            projected = self._linear(f"{part}.self.{name}", state)
            return projected.unflatten(2, (self._config["num_attention_heads"], -1)).transpose(1, 2)

        attended = functional.scaled_dot_product_attention(by_head("query"), by_head("key"), by_head("value"))
        joined = attended.transpose(1, 2).flatten(2)
        return self._norm(f"{part}.output", self._linear(f"{part}.output.dense", joined) + state)

    def _feed_forward(self, layer: str, state: Tensor) -> Tensor:
        widened = functional.gelu(self._linear(f"{layer}.intermediate.dense", state))
        return self._norm(f"{layer}.output", self._linear(f"{layer}.output.dense", widened) + state)

    def _linear(self, part: str, state: Tensor) -> Tensor:
        return functional.linear(state, self._weight(f"{part}.weight"), self._weight(f"{part}.bias"))

    def _norm(self, part: str, state: Tensor) -> Tensor:
        scale, shift = self._weight(f"{part}.LayerNorm.weight"), self._weight(f"{part}.LayerNorm.bias")
        return functional.layer_norm(state, scale.shape, scale, shift, self._config["layer_norm_eps"])


def _has_bfloat16() -> bool:
    """Such a CPU multiplies several times as fast at half precision, which will do for rough vectors."""
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()  # older releases do not tell
    return bool(capabilities.get("avx512_bf16"))


@contextmanager
def _one_thread_a_batch() -> Iterator[None]:
    """PyTorch's own threads spin at the end of each small step, and longest when the machine is busy."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _equally_long_batches(tokens: list[list[int]]) -> list[Ints]:
    lengths = np.array([len(ids) for ids in tokens])
    batches: list[Ints] = []
    for length in np.unique(lengths):
        equally_long = np.flatnonzero(lengths == length)
        batches += [equally_long[block] for block in blocks(len(equally_long), _TOKENS_A_BATCH // length)]
    return batches
