"""Asks a language model which types of two graphs are synonyms."""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from autoalign.core.text import fold
from autoalign.io.files import check_folder
from autoalign.llm.cache import DamagedEntry, Replayer, ReplyCache, Request, identify
from autoalign.llm.concurrency import map_requests
from autoalign.llm.prompting import ChatModel, UnusableReply, finished_text, read_template, without_reasoning
from autoalign.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

NamePairs = list[tuple[str, str]]

_PLACEHOLDERS = ("source_types", "target_types")
_ARRAY_BEGINS = re.compile(r"\[\s*[\[{]")
# An empty array within prose may be part of a refusal, so it must stand on a line of its own.
_EMPTY_ARRAY = re.compile(r'^(```(json)?)?\s*(\{\s*"\w+"\s*:\s*)?\[\s*\]\s*\}?\s*(```)?$', re.MULTILINE)

_log = logging.getLogger("autoalign")


@dataclass(frozen=True)
class TypeQuestion:
    prompt: str
    source_types: Sequence[str]
    target_types: Sequence[str]


class TypePrompt:
    """Text with $source_types and $target_types in it. Each becomes a JSON array, so names stay data."""

    def __init__(self, path: str | None = None) -> None:
        self._template = read_template(path, "type_alignment.txt", _PLACEHOLDERS)

    def ask(self, source_types: Sequence[str], target_types: Sequence[str]) -> TypeQuestion:
        lists = (json.dumps(list(names), ensure_ascii=False) for names in (source_types, target_types))
        text = self._template.safe_substitute(dict(zip(_PLACEHOLDERS, lists, strict=True)))
        return TypeQuestion(text, source_types, target_types)


class TypeMatcher(Protocol):
    name: str

    def answers(self, questions: Sequence[TypeQuestion]) -> Iterator[NamePairs]:
        """The synonyms that each question holds, in any order of the questions."""


def open_type_matcher(model: ChatModel, settings: Settings) -> TypeMatcher:
    """`model` comes from `open_chat`."""
    cache = ReplyCache(settings.cache_dir)
    if not isinstance(model, str):
        return ChatTypeMatcher(model, cache)
    return StubTypeMatcher() if model == "stub" else ReplayTypeMatcher(Replayer(cache, model.partition(":")[2]))


class ChatTypeMatcher:
    """A chat model behind the cache."""

    def __init__(self, chat: "BaseChatModel", cache: ReplyCache) -> None:
        self._chat, self._cache = chat, cache
        self.name, self._parameters = identify(chat)

    def answers(self, questions: Sequence[TypeQuestion]) -> Iterator[NamePairs]:
        uncached = []
        for question in questions:
            if (pairs := self.cached(question)) is None:
                uncached.append(question)
            else:
                yield pairs
        if uncached:
            check_folder(self._cache.folder)
        yield from map_requests(self._ask, uncached, self._chat)

    def cached(self, question: TypeQuestion) -> NamePairs | None:
        request = self._request(question)
        try:
            if (cached := self._cache.get(request)) is not None:
                return parse_pairs(cached, question)
        except (DamagedEntry, UnusableReply):
            _log.warning("the cache entry %s is damaged; asking the model again", self._cache.path(request))
        return None

    def _ask(self, question: TypeQuestion) -> NamePairs:
        reply = finished_text(self._chat.invoke(question.prompt))
        pairs = parse_pairs(reply, question)
        self._cache.put(self._request(question), reply)
        return pairs

    def _request(self, question: TypeQuestion) -> Request:
        return Request(self.name, self._parameters, question.prompt)


class ReplayTypeMatcher:
    """The cache alone. A miss is an error."""

    def __init__(self, replayer: Replayer) -> None:
        self._replayer = replayer
        self.name = replayer.name

    def answers(self, questions: Sequence[TypeQuestion]) -> Iterator[NamePairs]:
        return map(self._answer, questions)

    def _answer(self, question: TypeQuestion) -> NamePairs:
        pairs = self._replayer.read(question.prompt, lambda reply: parse_pairs(reply, question))
        self.name = self._replayer.name
        return pairs


class StubTypeMatcher:
    """No model: pairs the names that end in the same word. It logs each prompt, for those who write them."""

    name = "stub"

    def answers(self, questions: Sequence[TypeQuestion]) -> Iterator[NamePairs]:
        for question in questions:
            _log.info("prompt:\n%s", question.prompt)
            yield [
                (source, target)
                for source in question.source_types
                for target in question.target_types
                if fold(source).split()[-1:] == fold(target).split()[-1:]
            ]


def parse_pairs(reply: str, question: TypeQuestion) -> NamePairs:
    """The pairs in the reply, less those with a type that was never offered."""
    answer = without_reasoning(reply)
    if not answer:
        raise UnusableReply("the reply is empty")
    arrays = [_offered(array, question) for array in _arrays_of_pairs(answer)]
    says_none = bool(_EMPTY_ARRAY.search(answer))
    if not arrays and not says_none:
        raise UnusableReply(f"the reply holds no whole JSON array of pairs: {answer[:80]!r}")
    # Reasoning need not be marked, and then a draft cannot be told from the answer.
    if len({frozenset(pairs) for pairs in arrays if pairs}) + says_none > 1:
        raise UnusableReply("the reply holds several different answers")
    return max(arrays, key=len, default=[])


def _offered(array: list[list[str]], question: TypeQuestion) -> NamePairs:
    sources, targets = (
        {name.casefold(): name for name in names} | {name: name for name in names}
        for names in (question.source_types, question.target_types)
    )
    pairs = []
    for pair in array:
        for left, right in (pair, pair[::-1]):
            source = sources.get(left) or sources.get(left.strip().casefold())
            target = targets.get(right) or targets.get(right.strip().casefold())
            if source and target:
                pairs.append((source, target))
                break
    return list(dict.fromkeys(pairs))


def _arrays_of_pairs(answer: str) -> Iterator[list[list[str]]]:
    at = 0
    while start := _ARRAY_BEGINS.search(answer, at):
        try:
            items, end = json.JSONDecoder().raw_decode(answer, start.start())
        except (ValueError, RecursionError):
            return
        if pairs := [pair for item in items if (pair := _as_pair(item))]:
            yield pairs
        at = end if pairs else start.start() + 1  # the pairs may lie deeper


def _as_pair(item: Any) -> list[str] | None:
    names = list(item.values()) if isinstance(item, dict) else item
    is_pair = isinstance(names, list) and len(names) == 2 and all(isinstance(name, str) for name in names)
    return names if is_pair else None
