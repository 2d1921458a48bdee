"""A Hugging Face chat model, run in this process."""

from functools import cached_property
from typing import Any

from autoalign.llm.chat import SingleTurnChat
from autoalign.neural.device import pick_device
from autoalign.neural.hub import loading, quiet_transformers

# Small models keep to the format when the reply is begun for them.
_OPENING = "["


class LocalChat(SingleTurnChat):
    device: str = "auto"
    max_tokens: int = 512

    @property
    def _llm_type(self) -> str:
        return "local"

    @cached_property
    def loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        quiet_transformers()
        device = pick_device(self.device)
        with loading(self.model):
            precision = "float32" if device.type == "cpu" else "auto"
            network: Any = AutoModelForCausalLM.from_pretrained(self.model, dtype=precision, use_safetensors=True)
            return AutoTokenizer.from_pretrained(self.model), network.to(device)

    def complete(self, prompt: str) -> tuple[str, str | None]:
        tokenizer, network = self.loaded
        turn = [{"role": "user", "content": prompt}]
        text = tokenizer.apply_chat_template(turn, tokenize=False, add_generation_prompt=True) + _OPENING
        inputs = tokenizer(text, return_tensors="pt", add_special_tokens=False).to(network.device)
        tokens = network.generate(**inputs, max_new_tokens=self.max_tokens, do_sample=False)[
            0, inputs.input_ids.shape[1] :
        ]
        reason = "length" if len(tokens) >= self.max_tokens else "stop"
        return _OPENING + tokenizer.decode(tokens, skip_special_tokens=True), reason
