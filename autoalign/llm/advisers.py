"""Whoever answers questions about types: a model behind the cache, the cache alone, or the stub."""

import logging
from typing import TYPE_CHECKING, Protocol, Union

from autoalign.core.text import fold
from autoalign.errors import AutoAlignError, some_of
from autoalign.files import check_folder
from autoalign.llm.cache import DamagedEntry, ReplyCache, Request
from autoalign.llm.identity import identify
from autoalign.llm.prompt import Question
from autoalign.llm.replies import UnusableReply, parse_pairs
from autoalign.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

ChatModel = Union[str, "BaseChatModel"]

_log = logging.getLogger("autoalign")
_FAILED_ENDINGS = {
    **dict.fromkeys(("length", "max_tokens", "model_context_window_exceeded", "pause_turn"), "the reply was cut off"),
    **dict.fromkeys(("refusal", "content_filter", "safety"), "the model refused"),
}


class Adviser(Protocol):
    name: str

    def answer(self, question: Question) -> list[tuple[str, str]]: ...


def choose_adviser(llm: ChatModel | None, settings: Settings) -> Adviser | None:
    if llm is None:
        return None
    cache = ReplyCache(settings.cache_dir)
    if not isinstance(llm, str):
        return CachedModel(llm, cache)
    provider, _, model = llm.partition(":")
    if llm == "stub":
        return Stub()
    if provider == "replay":
        return Replay(cache, model)
    if model and provider == "local":
        from autoalign.llm.local import LocalChat

        return CachedModel(LocalChat(model=model, device=settings.device), cache)
    if model and provider in ("anthropic", "openai"):
        from autoalign.llm.hosted import AnthropicChat, OpenAIChat

        hosted = AnthropicChat if provider == "anthropic" else OpenAIChat
        return CachedModel(hosted.at(settings.base_url, model), cache)
    raise AutoAlignError(f"unknown --llm {llm}: use anthropic:MODEL, openai:MODEL, local:HF_MODEL, stub or replay")


class CachedModel:
    def __init__(self, chat: "BaseChatModel", cache: ReplyCache) -> None:
        self._chat, self._cache = chat, cache
        self.name, self._parameters = identify(chat)

    def answer(self, question: Question) -> list[tuple[str, str]]:
        request = Request(self.name, self._parameters, question.prompt)
        try:
            if (cached := self._cache.get(request)) is not None:
                return parse_pairs(cached, question)
        except (DamagedEntry, UnusableReply):
            _log.warning("the cache entry %s is damaged; asking the model again", self._cache.path(request))
        check_folder(self._cache.folder)
        reply = self._chat.invoke(question.prompt)
        for key in ("finish_reason", "stop_reason", "done_reason"):
            if failure := _FAILED_ENDINGS.get(str(reply.response_metadata.get(key)).lower()):
                raise UnusableReply(failure)
        pairs = parse_pairs(reply.text, question)
        self._cache.folder.mkdir(parents=True, exist_ok=True)
        self._cache.put(request, reply.text)
        return pairs


class Replay:
    def __init__(self, cache: ReplyCache, model: str) -> None:
        self._cache, self._model = cache, model
        self.name = "replay"

    def answer(self, question: Question) -> list[tuple[str, str]]:
        entries = self._cache.all_for(question.prompt)
        of_origin = [entry for entry in entries if self._model in ("", entry[0].origin)]
        entries = of_origin or [entry for entry in entries if self._model == entry[0].model]
        origins = sorted({request.origin for request, _ in entries})
        if not entries:
            raise AutoAlignError(
                f"replay: {self._cache.folder} holds no reply to this prompt; run once with a model to record it"
            )
        if len(origins) > 1:
            choices = some_of([f"replay:{origin}" for origin in origins])
            raise AutoAlignError(f"replay: several models answered this prompt; choose one of {choices}")
        (request, reply), self._model = entries[0], origins[0]
        self.name = f"replay of {request.model}"
        try:
            return parse_pairs(reply, question)
        except UnusableReply as error:
            raise DamagedEntry(f"the cache entry {self._cache.path(request)} is damaged") from error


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
