"""Anthropic's and OpenAI's APIs, and servers that imitate them."""

import os
from abc import abstractmethod
from functools import cached_property
from typing import Any, ClassVar

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_exponential_jitter

from autoalign.errors import AutoAlignError
from autoalign.llm.chat import SingleTurnChat

_ATTEMPTS = 6
_BACKOFF = wait_exponential_jitter(max=30, jitter=0.5)
_SDK_OPTIONS: dict[str, Any] = {"max_retries": 0, "timeout": 300}  # tenacity is the only retry layer


class HostedChat(SingleTurnChat):
    key_variable: ClassVar[str]
    base_url: str | None = None

    @abstractmethod
    def request(self, prompt: str) -> tuple[str, str | None]: ...

    def complete(self, prompt: str) -> tuple[str, str | None]:
        retrying = Retrying(
            retry=retry_if_exception(_passes), wait=_pause, stop=stop_after_attempt(_ATTEMPTS), reraise=True
        )
        key = self.key()
        try:
            return retrying(self.request, prompt)
        except Exception as error:
            if getattr(error, "status_code", None) in (401, 403):
                cause = f"the API key was refused; check {self.key_variable}"
            else:
                tries = f" (after {_ATTEMPTS} tries)" if _passes(error) else ""
                cause = str(error).replace(key, "***")[:300] + tries
            raise AutoAlignError(f"{self._llm_type}:{self.model}: {cause}") from None

    def key(self) -> str:
        key = os.environ.get(self.key_variable, "").strip()
        if not key and not self.base_url:
            raise AutoAlignError(f"--llm {self._llm_type}:{self.model} needs an API key in {self.key_variable}")
        return key or "no-key-needed"


class AnthropicChat(HostedChat):
    key_variable = "ANTHROPIC_API_KEY"
    max_tokens: int = 8192

    @property
    def _llm_type(self) -> str:
        return "anthropic"

    @cached_property
    def client(self) -> Any:
        import anthropic

        return anthropic.Anthropic(api_key=self.key(), base_url=self.base_url, **_SDK_OPTIONS)

    def request(self, prompt: str) -> tuple[str, str | None]:
        messages = [{"role": "user", "content": prompt}]
        reply = self.client.messages.create(model=self.model, max_tokens=self.max_tokens, messages=messages)
        return "".join(block.text for block in reply.content if block.type == "text"), reply.stop_reason


class OpenAIChat(HostedChat):
    key_variable = "OPENAI_API_KEY"

    @property
    def _llm_type(self) -> str:
        return "openai"

    @cached_property
    def client(self) -> Any:
        import openai

        return openai.OpenAI(api_key=self.key(), base_url=self.base_url, **_SDK_OPTIONS)

    def request(self, prompt: str) -> tuple[str, str | None]:
        reply = self.client.chat.completions.create(model=self.model, messages=[{"role": "user", "content": prompt}])
        if not reply.choices:
            return "", None
        choice = reply.choices[0]
        return choice.message.content or "", "refusal" if choice.message.refusal else choice.finish_reason


def _passes(error: BaseException) -> bool:
    """Whether the fault may be gone a moment later. A spent quota is also a 429, but is not."""
    status = getattr(error, "status_code", None)
    if status is None:
        return any(kind.__name__ == "APIConnectionError" for kind in type(error).__mro__)
    return (status in (408, 409, 429) or status >= 500) and getattr(error, "code", None) != "insufficient_quota"


def _pause(attempt: RetryCallState) -> float:
    response = getattr(attempt.outcome and attempt.outcome.exception(), "response", None)
    asked = response.headers.get("retry-after", "") if response is not None else ""
    return min(float(asked), 60) if asked.replace(".", "", 1).isdecimal() else _BACKOFF(attempt)
