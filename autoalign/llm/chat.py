"""The base class of the built-in LangChain chat models, and the one that runs in this process."""

from abc import abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult

if TYPE_CHECKING:
    from autoalign.neural.language_model import LanguageModel


class SingleTurnChat(BaseChatModel):
    model: str

    @abstractmethod
    def complete(self, prompt: str) -> tuple[str, str | None]:
        """The reply, and its finish reason."""

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        text, reason = self.complete(messages[-1].text)
        reply = AIMessage(text, response_metadata={"finish_reason": reason})
        return ChatResult(generations=[ChatGeneration(message=reply)])


class LocalChat(SingleTurnChat):
    """A Hugging Face model. It is loaded on first use, so a run that is wholly cached never waits for it."""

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
