"""Whoever answers questions about types: a model behind the cache, the cache alone, or the stub."""

import logging
from typing import TYPE_CHECKING, Any, Protocol, Union

from autoalign.core.text import fold
from autoalign.errors import AutoAlignError
from autoalign.io.files import check_folder
from autoalign.llm.cache import DamagedEntry, Replayer, ReplyCache, Request
from autoalign.llm.identity import identify
from autoalign.llm.prompt import Question
from autoalign.llm.replies import UnusableReply, finished_text, parse_pairs
from autoalign.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

ChatModel = Union[str, "BaseChatModel"]

_log = logging.getLogger("autoalign")


class Adviser(Protocol):
    name: str

    def answer(self, question: Question) -> list[tuple[str, str]]: ...


def choose_adviser(model: ChatModel, settings: Settings) -> Adviser:
    """`model` comes from `open_chat`."""
    cache = ReplyCache(settings.cache_dir)
    if not isinstance(model, str):
        return CachedModel(model, cache)
    return Stub() if model == "stub" else Replay(Replayer(cache, model.partition(":")[2]))


def open_chat(llm: ChatModel, settings: Settings) -> ChatModel:
    """The model that a name stands for. The stub and a replay have none, and stay names."""
    if not isinstance(llm, str):
        return llm
    provider, _, model = llm.partition(":")
    if llm == "stub" or provider == "replay":
        return llm
    limit: dict[str, Any] = {"max_tokens": settings.max_tokens} if settings.max_tokens else {}
    if model and provider == "local":
        from autoalign.llm.local import LocalChat

        return LocalChat(model=model, device=settings.device, **limit)
    if model and provider in ("anthropic", "openai"):
        from autoalign.llm.hosted import AnthropicChat, OpenAIChat

        hosted = AnthropicChat if provider == "anthropic" else OpenAIChat
        return hosted.at(settings.base_url, model, **limit)
    raise AutoAlignError(f"unknown --llm {llm}: use anthropic:MODEL, openai:MODEL, local:HF_MODEL, stub or replay")


class CachedModel:
    def __init__(self, chat: "BaseChatModel", cache: ReplyCache) -> None:
        self._chat, self._cache = chat, cache
        self.name, self._parameters = identify(chat)

    def cached(self, question: Question) -> list[tuple[str, str]] | None:
        request = Request(self.name, self._parameters, question.prompt)
        try:
            if (cached := self._cache.get(request)) is not None:
                return parse_pairs(cached, question)
        except (DamagedEntry, UnusableReply):
            _log.warning("the cache entry %s is damaged; asking the model again", self._cache.path(request))
        return None

    def answer(self, question: Question) -> list[tuple[str, str]]:
        if (pairs := self.cached(question)) is not None:
            return pairs
        check_folder(self._cache.folder)
        reply = finished_text(self._chat.invoke(question.prompt))
        pairs = parse_pairs(reply, question)
        self._cache.put(Request(self.name, self._parameters, question.prompt), reply)
        return pairs


class Replay:
    def __init__(self, replayer: Replayer) -> None:
        self._replayer = replayer
        self.name = replayer.name

    def answer(self, question: Question) -> list[tuple[str, str]]:
        pairs = self._replayer.read(question.prompt, lambda reply: parse_pairs(reply, question))
        self.name = self._replayer.name
        return pairs


class Stub:
    """No model: pairs the names that end in the same word. It logs each prompt, for those who write them."""

    name = "stub"

    def answer(self, question: Question) -> list[tuple[str, str]]:
        _log.info("prompt:\n%s", question.prompt)
        return [
            (source, target)
            for source in question.source_types
            for target in question.target_types
            if fold(source).split()[-1:] == fold(target).split()[-1:]
        ]
