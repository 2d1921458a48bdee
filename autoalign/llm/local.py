"""A chat model that runs in this process."""

from functools import cached_property
from typing import TYPE_CHECKING

from autoalign.llm.chat import SingleTurnChat

if TYPE_CHECKING:
    from autoalign.neural.language_model import LanguageModel


class LocalChat(SingleTurnChat):
    device: str = "auto"
    max_tokens: int = 512

    @property
    def _llm_type(self) -> str:
        return "local"

    @cached_property
    def loaded(self) -> "LanguageModel":
        from autoalign.neural.language_model import LanguageModel

        return LanguageModel(self.model, self.device)

    def complete(self, prompt: str) -> tuple[str, str | None]:
        reply, is_cut_off = self.loaded.complete(prompt, "[", self.max_tokens)
        return reply, "length" if is_cut_off else "stop"
