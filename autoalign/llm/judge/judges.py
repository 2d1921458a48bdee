"""Whoever judges: a model behind the cache, the cache alone, or the stub."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from rapidfuzz.fuzz import token_sort_ratio

from autoalign.core.arrays import blocks
from autoalign.core.text import fold
from autoalign.errors import AutoAlignError
from autoalign.io.files import check_folder
from autoalign.llm.cache import DamagedEntry, Replayer, ReplyCache, Request
from autoalign.llm.identity import destination, identify
from autoalign.llm.judge.portraits import Question
from autoalign.llm.judge.prompt import PLAIN_YES, JudgePrompt, graded_reply, parse_answers, read_verdict
from autoalign.llm.replies import UnusableReply, finished_text

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from autoalign.llm.local import LocalChat

Verdict = tuple[Question, float]  # with the log-odds of Yes

_log = logging.getLogger("autoalign")
_MOST_FAILURES = 5  # unusable replies in a row; one alone may be the fault of its pair
# A model that gets one of these wrong is not answering the question, perhaps because a label told it otherwise.
_SENTINELS = {
    Question("", "", "Pacific Ocean", "the Pacific Ocean"): "Yes",
    Question("", "", "violin", "Mount Everest"): "No",
}


class Outage(AutoAlignError):
    """The model has stopped answering. The verdicts so far stand."""


class Judge(ABC):
    name: str
    destination: str | None = None  # where the questions go, if they leave this process

    @abstractmethod
    def verdicts(self, questions: Sequence[Question]) -> Iterator[Verdict]:
        """In any order. A question may go unanswered."""

    def requests(self, questions: Sequence[Question]) -> list[str]:
        """The prompts that a model would get."""
        return []


class CachedJudge(Judge):
    """Each pair has its own entry, under the prompt that asks about it alone, whichever pairs it was sent with."""

    def __init__(self, chat: "BaseChatModel", prompt: JudgePrompt, cache: ReplyCache) -> None:
        self._prompt, self._cache = prompt, cache
        self.name, self._parameters = identify(chat)
        self._parameters.pop("max_tokens", None)  # a reply that reached the limit is never kept

    @abstractmethod
    def _replies(self, questions: list[Question]) -> Iterator[tuple[Question, str]]: ...

    def verdicts(self, questions: Sequence[Question]) -> Iterator[Verdict]:
        if unasked := self._unasked(questions):
            check_folder(self._cache.folder)
        alike: dict[str, list[Question]] = {}
        for question in questions:
            alike.setdefault(self._prompt.ask([question]), []).append(question)
            if (known := self._cached(question)) is not None:
                yield question, known
        for asked, reply in self._replies(unasked) if unasked else ():
            request = self._request(asked)
            self._cache.put(request, reply)
            yield from ((question, read_verdict(reply)) for question in alike[request.prompt])

    def _unasked(self, questions: Sequence[Question]) -> list[Question]:
        by_wording = {(question.source_text, question.target_text): question for question in questions}
        unasked = [question for question in by_wording.values() if self._cached(question) is None]
        for path in (self._cache.path(self._request(question)) for question in unasked):
            if path.exists():
                _log.warning("the cache entry %s is damaged; asking the model again", path)
        return unasked

    def _cached(self, question: Question) -> float | None:
        with suppress(DamagedEntry, UnusableReply):
            if (reply := self._cache.get(self._request(question))) is not None:
                return read_verdict(reply)
        return None

    def _request(self, question: Question) -> Request:
        return Request(self.name, self._parameters, self._prompt.ask([question]))


class LocalJudge(CachedJudge):
    """Sees one pair at a time, and grades its answer by the probabilities of the two words."""

    def __init__(self, chat: "LocalChat", prompt: JudgePrompt, cache: ReplyCache) -> None:
        super().__init__(chat, prompt, cache)
        self._chat = chat

    def requests(self, questions: Sequence[Question]) -> list[str]:
        return [self._prompt.ask([question]) for question in self._unasked(questions)]

    def _replies(self, questions: list[Question]) -> Iterator[tuple[Question, str]]:
        prompts = [self._prompt.ask([question]) for question in questions]
        for number, log_odds in self._chat.loaded.log_odds(prompts, "1:", "Yes", "No"):
            yield questions[number], graded_reply(log_odds)


class ChatJudge(CachedJudge):
    def __init__(self, chat: "BaseChatModel", prompt: JudgePrompt, cache: ReplyCache, batch: int) -> None:
        super().__init__(chat, prompt, cache)
        self._chat, self._batch = chat, batch
        self._parameters["batch"] = batch
        self.destination = destination(chat)

    def requests(self, questions: Sequence[Question]) -> list[str]:
        return [self._prompt.ask(_guarded(batch)) for batch in self._batches(self._unasked(questions))]

    def _batches(self, questions: list[Question]) -> list[list[Question]]:
        return [questions[block] for block in blocks(len(questions), self._batch)]

    def _replies(self, questions: list[Question]) -> Iterator[tuple[Question, str]]:
        failures: list[UnusableReply] = []
        for batch in self._batches(questions):
            if len(batch) > 1:
                with suppress(UnusableReply):
                    yield from self._ask(batch)
                    continue
            for question in batch:
                try:
                    yield from self._ask([question])
                    failures.clear()
                except UnusableReply as error:
                    failures.append(error)
                if len(failures) >= _MOST_FAILURES:
                    raise Outage(f"{self.name}: {failures[-1]}")

    def _ask(self, batch: list[Question]) -> list[tuple[Question, str]]:
        asked = _guarded(batch)
        try:
            reply = self._chat.invoke(self._prompt.ask(asked))
        except AutoAlignError as error:
            raise Outage(str(error)) from error
        except Exception as error:  # of a LangChain model; its message may hold a key, and a run's notes are saved
            raise Outage(f"{self.name}: {type(error).__name__}") from error
        answers = dict(zip(asked, parse_answers(finished_text(reply), len(asked)), strict=True))
        if any(answers.get(sentinel, right) != right for sentinel, right in _SENTINELS.items()):
            raise UnusableReply("the reply is wrong about a pair whose answer is plain")
        return [(question, f"1: {answers[question]}") for question in batch]


def _guarded(batch: list[Question]) -> list[Question]:
    return [*batch, *_SENTINELS] if len(batch) > 1 else batch


class ReplayJudge(Judge):
    def __init__(self, replayer: Replayer, prompt: JudgePrompt) -> None:
        self._replayer, self._prompt = replayer, prompt
        self.name = replayer.name

    def verdicts(self, questions: Sequence[Question]) -> Iterator[Verdict]:
        for question in questions:
            verdict = self._replayer.read(self._prompt.ask([question]), read_verdict)
            self.name = self._replayer.name
            yield question, verdict


class StubJudge(Judge):
    """No model: says Yes to entries that are spelled much alike. It logs each prompt, for those who write them."""

    name = "stub"

    def __init__(self, prompt: JudgePrompt) -> None:
        self._prompt = prompt

    def verdicts(self, questions: Sequence[Question]) -> Iterator[Verdict]:
        for question in questions:
            _log.info("prompt:\n%s", self._prompt.ask([question]))
            likeness = token_sort_ratio(question.source_text, question.target_text, processor=fold)
            yield question, PLAIN_YES if likeness >= 70 else -PLAIN_YES
