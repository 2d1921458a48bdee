"""A Hugging Face chat model, run in this process."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import takewhile
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from autoalign.core.arrays import blocks
from autoalign.neural.device import pick_device
from autoalign.neural.hub import load, quiet_transformers

_BATCH = 8


class LanguageModel:
    """`opening` is how the reply is begun for the model. Small models then keep to the format."""

    def __init__(self, model: str, device: str) -> None:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        quiet_transformers()
        self._device = pick_device(device)
        precision = "float32" if self._device.type == "cpu" else "auto"

        def open_model() -> tuple[Any, Any]:
            tokenizer = AutoTokenizer.from_pretrained(model)
            return tokenizer, AutoModelForCausalLM.from_pretrained(model, dtype=precision, use_safetensors=True)

        self._tokenizer, network = load(model, open_model)
        self._network = network.to(self._device)

    def complete(self, prompt: str, opening: str, max_tokens: int) -> tuple[str, bool]:
        """The reply, and whether it was cut off."""
        tokens = torch.tensor([self._tokens(prompt, opening)], device=self._device)
        whole = self._network.generate(
            tokens, attention_mask=torch.ones_like(tokens), max_new_tokens=max_tokens, do_sample=False
        )
        reply = whole[0, tokens.shape[1] :]
        return opening + self._tokenizer.decode(reply, skip_special_tokens=True), len(reply) >= max_tokens

    @torch.inference_mode()
    def log_odds(self, prompts: Sequence[str], opening: str, word: str, other_word: str) -> Iterator[tuple[int, float]]:
        """Each prompt's number, and the log-odds that its reply goes on with `word` and not with `other_word`."""
        first, second = (self._tokens("", f"{opening} {next_word}")[-1] for next_word in (word, other_word))
        texts = [self._tokens(prompt, opening) for prompt in prompts]
        shared, cache = self._shared_prefix([text[:-1] for text in texts])

        by_length = sorted(range(len(texts)), key=lambda number: len(texts[number]))
        for block in blocks(len(texts), _BATCH):
            numbers = by_length[block]
            logits = self._next_logits(cache, [texts[number][shared:] for number in numbers])
            yield from zip(numbers, (logits[:, first] - logits[:, second]).tolist(), strict=True)

    def _shared_prefix(self, texts: list[list[int]]) -> tuple[int, Any]:
        """The number of tokens that all texts begin with, and their key-value cache, so that they are computed once.

        Models with linear attention or recurrent layers get none. Several of them, such as Mamba and Jamba, silently
        forget their state when they go on with more than one token.
        """
        from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

        columns = takewhile(lambda tokens: len(set(tokens)) == 1, zip(*texts, strict=False))
        prefix = torch.tensor([[tokens[0] for tokens in columns]], device=self._device)
        cache = self._network(prefix, logits_to_keep=1, use_cache=True).get("cache")
        if type(cache) is DynamicCache and {*map(type, cache.layers)} <= {DynamicLayer, DynamicSlidingWindowLayer}:
            return prefix.shape[1], cache
        return 0, None

    def _next_logits(self, prefix_cache: Any, endings: list[list[int]]) -> torch.Tensor:
        """No token sees a later one, so padding at the end needs no mask."""
        if (cache := deepcopy(prefix_cache)) is not None:
            cache.batch_repeat_interleave(len(endings))
        tokens = pad_sequence([torch.tensor(ending) for ending in endings], batch_first=True).to(self._device)
        last = torch.tensor([len(ending) - 1 for ending in endings], device=self._device)
        at_every_last = self._network(tokens, cache=cache, logits_to_keep=last).logits
        return at_every_last.diagonal().T.float()

    def _tokens(self, prompt: str, opening: str) -> list[int]:
        turn = [{"role": "user", "content": prompt}]
        text = self._tokenizer.apply_chat_template(
            turn, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return list(self._tokenizer.encode(text + opening, add_special_tokens=False))
