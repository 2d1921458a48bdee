"""The base of the built-in chat models."""

from abc import abstractmethod
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult


class SingleTurnChat(BaseChatModel):
    model: str

    @abstractmethod
    def complete(self, prompt: str) -> tuple[str, str | None]:
        """The reply, and the provider's word for why it ended."""

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        text, reason = self.complete(messages[-1].text)
        reply = AIMessage(text, response_metadata={"finish_reason": reason})
        return ChatResult(generations=[ChatGeneration(message=reply)])
