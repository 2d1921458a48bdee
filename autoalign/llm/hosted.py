"""Anthropic's and OpenAI's APIs, and servers that imitate them."""

import os
import re
from abc import abstractmethod
from functools import cached_property
from typing import Any, ClassVar, Self

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_exponential_jitter

from autoalign.errors import AutoAlignError
from autoalign.llm.chat import SingleTurnChat

_ATTEMPTS = 6
_BACKOFF = wait_exponential_jitter(max=30, jitter=0.5)
_LEAST_PATIENCE, _TOKENS_A_SECOND = 300, 30
# A spent quota can be a 429, as a rate limit is. Anthropic's is told only by its wording.
_SPENT = re.compile(r"insufficient_quota|billing_not_active|billing_hard_limit|spend[ _]limit|credit balance")
_ACCOUNT_HEADERS = ("OpenAI-Organization", "OpenAI-Project")
_OTHER_SERVERS_KEY = "AUTOALIGN_API_KEY"


class HostedChat(SingleTurnChat):
    provider: ClassVar[str]  # as its environment variables begin
    official_url: ClassVar[str]
    base_url: str | None = None
    is_other_server: bool = False  # one that the provider's key and account were not given for
    max_tokens: int | None = None
    temperature: float | None = None

    @classmethod
    def at(cls, base_url: str | None, model: str, **limit: Any) -> Self:
        """A missing key is reported now, before the graphs are read."""
        usual = os.environ.get(f"{cls.provider}_BASE_URL") or None
        is_other = base_url is not None and base_url.rstrip("/") != (usual or cls.official_url).rstrip("/")
        chat = cls(model=model, base_url=base_url or usual, is_other_server=is_other, **limit)
        # Other servers sample unless told not to. The providers' own reasoning models refuse to be told.
        if chat.base_url and chat.base_url.rstrip("/") != cls.official_url:
            chat.temperature = 0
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
        try:
            return retrying(self.request, prompt)
        except Exception as error:
            if _status(error) in (400, 422) and "temperature" in str(error) and self.temperature is not None:
                self.temperature = None  # a gateway to a reasoning model
                return self.complete(prompt)
            raise AutoAlignError(f"{self._llm_type}:{self.model}: {self._cause(error)}") from None

    def _cause(self, error: Exception) -> str:
        said = str(error).replace(self.key(), "***")[:300]
        if _status(error) == 401:
            return f"the API key was refused; check {self.key_variable}"
        if _is_spent(error):
            return f"the account's quota is spent ({said})"
        if _status(error) == 403:
            return f"the server denies access to this model ({said})"
        return f"{said} (after {_ATTEMPTS} tries)" if _passes(error) else said

    def sampling(self) -> dict[str, float]:
        return {} if self.temperature is None else {"temperature": self.temperature}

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
        patience = max(_LEAST_PATIENCE, (self.max_tokens or 0) / _TOKENS_A_SECOND)
        waiting = {"timeout": patience, "max_retries": 0}  # tenacity is the only retry layer
        return {"api_key": self.key(), "base_url": address, "default_headers": headers, **waiting}


class AnthropicChat(HostedChat):
    provider = "ANTHROPIC"
    official_url = "https://api.anthropic.com"
    max_tokens: int | None = 8192

    @property
    def _llm_type(self) -> str:
        return "anthropic"

    @cached_property
    def client(self) -> Any:
        import anthropic

        return anthropic.Anthropic(**self.client_options(anthropic.Omit(), {"X-Api-Key": self.key()}))

    def request(self, prompt: str) -> tuple[str, str | None]:
        messages = [{"role": "user", "content": prompt}]
        reply = self.client.messages.create(
            model=self.model, max_tokens=self.max_tokens, messages=messages, extra_body=self.sampling()
        )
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
        messages, options = [{"role": "user", "content": prompt}], self.sampling()
        if self.max_tokens:  # OpenAI has renamed the limit, and not all of its imitators have followed
            is_imitator = self.temperature is not None
            options["max_tokens" if is_imitator else "max_completion_tokens"] = self.max_tokens
        reply = self.client.chat.completions.create(model=self.model, messages=messages, **options)
        if not reply.choices:
            return "", None
        choice = reply.choices[0]
        return choice.message.content or "", "refusal" if choice.message.refusal else choice.finish_reason


def _passes(error: BaseException) -> bool:
    """Whether the fault may be gone a moment later."""
    status, advice = _status(error), _header(error, "x-should-retry")
    if status is None:
        return any(kind.__name__ == "APIConnectionError" for kind in type(error).__mro__)
    if advice == "false" or _is_spent(error):
        return False
    return advice == "true" or status in (408, 409, 429) or status >= 500


def _is_spent(error: BaseException) -> bool:
    return bool(_SPENT.search(str(getattr(error, "body", ""))))


def _pause(attempt: RetryCallState) -> float:
    asked = _header(attempt.outcome and attempt.outcome.exception(), "retry-after")
    return min(float(asked), 60) if asked.replace(".", "", 1).isdecimal() else _BACKOFF(attempt)


def _status(error: BaseException) -> int | None:
    return getattr(error, "status_code", None)


def _header(error: object, name: str) -> str:
    response = getattr(error, "response", None)
    return "" if response is None else str(response.headers.get(name, ""))
