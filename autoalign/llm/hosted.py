"""Clients for Anthropic's and OpenAI's APIs, and for servers that are compatible with them."""

import os
import re
from abc import abstractmethod
from functools import cached_property
from typing import Any, ClassVar, Self

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_exponential_jitter

from autoalign.errors import AutoAlignError
from autoalign.llm.chat import SingleTurnChat
from autoalign.llm.concurrency import Throttle
from autoalign.llm.prompting import INPUT_REJECTED, UnusableReply

_ATTEMPTS = 6
_BACKOFF = wait_exponential_jitter(max=30, jitter=0.5)
_LONGEST_PAUSE = 60  # seconds
_SHORTEST_TIMEOUT, _TOKENS_A_SECOND = 300, 30
# A spent quota can be a 429, as a rate limit is. Anthropic's is told only by its wording.
_SPENT = re.compile(r"insufficient_quota|billing_not_active|billing_hard_limit|spend[ _]limit|credit balance")
_ACCOUNT_HEADERS = ("OpenAI-Organization", "OpenAI-Project")
_OTHER_SERVERS_KEY = "AUTOALIGN_API_KEY"


class _ErrorInReply(Exception):
    """An error in the body of an HTTP 200, as gateways such as OpenRouter report one of the model behind them."""

    def __init__(self, body: object) -> None:
        super().__init__(body)
        code = str(body.get("code")) if isinstance(body, dict) else ""
        self.body, self.status_code = body, int(code) if re.fullmatch(r"[45]\d\d", code) else 502


class HostedChat(SingleTurnChat):
    provider: ClassVar[str]  # as its environment variables begin
    official_url: ClassVar[str]
    base_url: str | None = None
    is_other_server: bool = False  # one that the provider's key and account were not given for
    max_tokens: int | None = None
    temperature: float | None = None
    throttle: Throttle

    @classmethod
    def at(cls, base_url: str | None, model: str, **limit: Any) -> Self:
        """The model at this address, or else at that in the environment, or else at the provider's own."""
        usual = os.environ.get(f"{cls.provider}_BASE_URL") or None
        is_other = base_url is not None and base_url.rstrip("/") != (usual or cls.official_url).rstrip("/")
        chat = cls(model=model, base_url=base_url or usual, is_other_server=is_other, throttle=Throttle(), **limit)
        # Other servers sample unless told not to. The providers' own reasoning models refuse to be told.
        if not chat.is_official:
            chat.temperature = 0
        return chat

    def require_key(self) -> None:
        if not os.environ.get(self.key_variable, "").strip():
            raise AutoAlignError(f"--llm {self._llm_type}:{self.model} needs an API key in {self.key_variable}")

    @property
    def is_official(self) -> bool:
        return not self.base_url or self.base_url.rstrip("/") == self.official_url

    @property
    def key_variable(self) -> str:
        return _OTHER_SERVERS_KEY if self.is_other_server else f"{self.provider}_API_KEY"

    @abstractmethod
    def request(self, prompt: str, options: dict[str, Any]) -> tuple[str, str | None]:
        """One attempt at `complete`."""

    def complete(self, prompt: str) -> tuple[str, str | None]:
        retrying = Retrying(
            retry=retry_if_exception(_is_transient), wait=_pause, stop=stop_after_attempt(_ATTEMPTS), reraise=True
        )
        try:
            return retrying(self._attempt, prompt)
        except Exception as error:
            if _status(error) in INPUT_REJECTED and not _is_spent(error):
                raise UnusableReply(self._cause(error)) from None
            raise AutoAlignError(f"{self._llm_type}:{self.model}: {self._cause(error)}") from None

    def _attempt(self, prompt: str) -> tuple[str, str | None]:
        with self.throttle.slot():
            while True:
                options = self.options()
                try:
                    return self.request(prompt, options)
                except Exception as error:
                    if _status(error) == 429:
                        self.throttle.back_off(_retry_after(error) or 0)
                    if _status(error) in (400, 422):
                        self.adapt(str(error))
                    if self.options() == options:
                        raise

    def options(self) -> dict[str, Any]:
        """The optional parameters of a request."""
        return {} if self.temperature is None else {"temperature": self.temperature}

    def adapt(self, complaint: str) -> None:
        """Gives up a parameter that the server refuses, as a gateway to a reasoning model does."""
        if "temperature" in complaint:
            self.temperature = None

    def _cause(self, error: Exception) -> str:
        said = str(error).replace(self.key(), "***")[:300]
        if _status(error) == 401:
            return f"the API key was refused; check {self.key_variable}"
        if _is_spent(error):
            return f"the account's quota is spent ({said})"
        if _status(error) == 403:
            return f"the server denies access to this model ({said})"
        return f"{said} (after {_ATTEMPTS} tries)" if _is_transient(error) else said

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
        timeout = max(_SHORTEST_TIMEOUT, (self.max_tokens or 0) / _TOKENS_A_SECOND)
        waiting = {"timeout": timeout, "max_retries": 0}  # tenacity is the only retry layer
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

    def request(self, prompt: str, options: dict[str, Any]) -> tuple[str, str | None]:
        messages = [{"role": "user", "content": prompt}]
        reply = self.client.messages.create(
            model=self.model, max_tokens=self.max_tokens, messages=messages, extra_body=options
        )
        _raise_error_in(reply)
        return "".join(block.text for block in reply.content if block.type == "text"), reply.stop_reason


class OpenAIChat(HostedChat):
    provider = "OPENAI"
    official_url = "https://api.openai.com/v1"
    wants_new_limit: bool = False  # whether a compatible server has asked for max_completion_tokens

    @property
    def _llm_type(self) -> str:
        return "openai"

    @cached_property
    def client(self) -> Any:
        import openai

        return openai.OpenAI(**self.client_options(openai.Omit(), {"Authorization": f"Bearer {self.key()}"}))

    def request(self, prompt: str, options: dict[str, Any]) -> tuple[str, str | None]:
        messages = [{"role": "user", "content": prompt}]
        reply = self.client.chat.completions.create(model=self.model, messages=messages, **options)
        _raise_error_in(reply)
        if not reply.choices:
            return "", None
        choice = reply.choices[0]
        _raise_error_in(choice)
        return choice.message.content or "", "refusal" if choice.message.refusal else choice.finish_reason

    def options(self) -> dict[str, Any]:
        """OpenAI has renamed the limit on tokens. Some compatible servers would silently ignore the new name."""
        limit = "max_completion_tokens" if self.is_official or self.wants_new_limit else "max_tokens"
        return super().options() | ({limit: self.max_tokens} if self.max_tokens else {})

    def adapt(self, complaint: str) -> None:
        super().adapt(complaint)
        if re.search("max_completion_tokens|unsupported.*max_tokens|max_tokens.*not supported", complaint, re.I):
            self.wants_new_limit = True


def _raise_error_in(reply: object) -> None:
    if error := getattr(reply, "error", None):
        raise _ErrorInReply(error)
    if getattr(reply, "finish_reason", None) == "error":
        raise _ErrorInReply("the model stopped with an error")


def _is_transient(error: BaseException) -> bool:
    status, advice = _status(error), _header(error, "x-should-retry")
    if status is None:
        return any(kind.__name__ == "APIConnectionError" for kind in type(error).__mro__)
    if advice == "false" or _is_spent(error):
        return False
    return advice == "true" or status in (408, 409, 429) or status >= 500


def _is_spent(error: BaseException) -> bool:
    return bool(_SPENT.search(str(getattr(error, "body", ""))))


def _pause(attempt: RetryCallState) -> float:
    asked = _retry_after(attempt.outcome and attempt.outcome.exception())
    return _BACKOFF(attempt) if asked is None else asked


def _retry_after(error: object) -> float | None:
    """The seconds that the server asks to wait."""
    for name, units_a_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if (asked := _header(error, name)).replace(".", "", 1).isdecimal():
            return min(float(asked) / units_a_second, _LONGEST_PAUSE)
    return None


def _status(error: BaseException) -> int | None:
    return getattr(error, "status_code", None)


def _header(error: object, name: str) -> str:
    response = getattr(error, "response", None)
    return "" if response is None else str(response.headers.get(name, ""))
