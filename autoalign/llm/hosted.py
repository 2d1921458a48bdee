"""Anthropic's and OpenAI's APIs, and servers that imitate them."""

import os
from abc import abstractmethod
from functools import cached_property
from typing import Any, ClassVar, Self

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_exponential_jitter

from autoalign.errors import AutoAlignError
from autoalign.llm.chat import SingleTurnChat

_ATTEMPTS = 6
_BACKOFF = wait_exponential_jitter(max=30, jitter=0.5)
_SDK_OPTIONS: dict[str, Any] = {"max_retries": 0, "timeout": 300}  # tenacity is the only retry layer
_ACCOUNT_HEADERS = ("OpenAI-Organization", "OpenAI-Project")
_OTHER_SERVERS_KEY = "AUTOALIGN_API_KEY"


class HostedChat(SingleTurnChat):
    provider: ClassVar[str]  # as its environment variables begin
    official_url: ClassVar[str]
    base_url: str | None = None
    is_other_server: bool = False  # one that the provider's key and account were not given for

    @classmethod
    def at(cls, base_url: str | None, model: str) -> Self:
        """A missing key is reported now, before the graphs are read."""
        usual = os.environ.get(f"{cls.provider}_BASE_URL") or None
        is_other = base_url is not None and base_url.rstrip("/") != (usual or cls.official_url).rstrip("/")
        chat = cls(model=model, base_url=base_url or usual, is_other_server=is_other)
        if not base_url and not os.environ.get(chat.key_variable, "").strip():
            raise AutoAlignError(f"--llm {chat._llm_type}:{model} needs an API key in {chat.key_variable}")
        return chat

    @property
    def key_variable(self) -> str:
        return _OTHER_SERVERS_KEY if self.is_other_server else f"{self.provider}_API_KEY"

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
        return os.environ.get(self.key_variable, "").strip() or "no-key-needed"

    def client_options(self, omit: object, credential: dict[str, str]) -> dict[str, Any]:
        """The SDKs add headers from the environment. Another server gets none of them, only `credential`."""
        headers = {}
        if self.is_other_server:
            custom = os.environ.get(f"{self.provider}_CUSTOM_HEADERS", "").split("\n")
            names = [line.partition(":")[0].strip() for line in custom if ":" in line]
            headers = dict.fromkeys([*names, *_ACCOUNT_HEADERS], omit) | credential
        address = self.base_url or self.official_url
        return {"api_key": self.key(), "base_url": address, "default_headers": headers, **_SDK_OPTIONS}


class AnthropicChat(HostedChat):
    provider = "ANTHROPIC"
    official_url = "https://api.anthropic.com"
    max_tokens: int = 8192

    @property
    def _llm_type(self) -> str:
        return "anthropic"

    @cached_property
    def client(self) -> Any:
        import anthropic

        return anthropic.Anthropic(**self.client_options(anthropic.Omit(), {"X-Api-Key": self.key()}))

    def request(self, prompt: str) -> tuple[str, str | None]:
        messages = [{"role": "user", "content": prompt}]
        reply = self.client.messages.create(model=self.model, max_tokens=self.max_tokens, messages=messages)
        return "".join(block.text for block in reply.content if block.type == "text"), reply.stop_reason


class OpenAIChat(HostedChat):
    provider = "OPENAI"
    official_url = "https://api.openai.com/v1"

    @property
    def _llm_type(self) -> str:
        return "openai"

    @cached_property
    def client(self) -> Any:
        import openai

        return openai.OpenAI(**self.client_options(openai.Omit(), {"Authorization": f"Bearer {self.key()}"}))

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
