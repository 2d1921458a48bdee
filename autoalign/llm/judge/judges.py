"""The judges: a chat model or a local model behind the cache, the cache alone, and the stub."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
from rapidfuzz.fuzz import token_sort_ratio

from autoalign.core.arrays import blocks
from autoalign.core.judgement import Judgement
from autoalign.core.pairs import Pairs
from autoalign.core.progress import stage
from autoalign.core.text import fold
from autoalign.errors import AutoAlignError
from autoalign.io.files import check_folder
from autoalign.llm.cache import DamagedEntry, Replayer, ReplyCache, Request, destination, identify
from autoalign.llm.concurrency import map_requests
from autoalign.llm.judge.prompt import PLAIN_YES, JudgePrompt, graded_reply, parse_answers, read_verdict
from autoalign.llm.judge.questions import Question, QuestionWriter
from autoalign.llm.prompting import INPUT_REJECTED, ChatModel, UnusableReply, finished_text
from autoalign.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from autoalign.llm.chat import LocalChat

Verdict = tuple[Question, float]  # with the log-odds of Yes

_log = logging.getLogger("autoalign")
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

    def ask(self, pairs: Pairs, writer: QuestionWriter) -> Judgement:
        """The verdicts on those of the pairs that get one, in their order."""
        questions = list(map(writer.question, pairs.source.tolist(), pairs.target.tolist()))
        answers, outage = {}, None
        with stage(f"Asking {self.destination or self.name}", len(questions)) as advance:
            try:
                for question, verdict in self.verdicts(questions):
                    answers[question] = verdict
                    advance(1)
            except Outage as error:
                outage = str(error)
                _log.warning("the judge answered %d of %d questions: %s", len(answers), len(questions), outage)
        log_odds = np.array([answers.get(question, np.nan) for question in questions])
        is_answered = ~np.isnan(log_odds)
        return Judgement(self.name, pairs[is_answered], log_odds[is_answered], outage, len(pairs))


def open_judge(model: ChatModel, settings: Settings) -> Judge:
    """`model` comes from `open_chat`."""
    prompt, cache = JudgePrompt(settings.judge_prompt), ReplyCache(settings.cache_dir)
    if isinstance(model, str):
        return StubJudge(prompt) if model == "stub" else ReplayJudge(Replayer(cache, model.partition(":")[2]), prompt)
    from autoalign.llm.chat import LocalChat

    if isinstance(model, LocalChat):
        return LocalJudge(model, prompt, cache)
    return ChatJudge(model, prompt, cache, settings.judge_batch)


class CachedJudge(Judge):
    """Each pair has its own entry, under the prompt that asks about it alone, whichever pairs it was sent with."""

    def __init__(self, chat: "BaseChatModel", prompt: JudgePrompt, cache: ReplyCache) -> None:
        self._prompt, self._cache = prompt, cache
        self.name, self._parameters = identify(chat)
        self._parameters.pop("max_tokens", None)  # a reply that reached the limit is never kept

    @abstractmethod
    def _replies(self, questions: list[Question]) -> Iterator[tuple[Question, str]]: ...

    def verdicts(self, questions: Sequence[Question]) -> Iterator[Verdict]:
        if uncached := self._uncached(questions):
            check_folder(self._cache.folder)
        alike: dict[str, list[Question]] = {}
        for question in questions:
            alike.setdefault(self._prompt.ask([question]), []).append(question)
            if (known := self._cached(question)) is not None:
                yield question, known
        for asked, reply in self._replies(uncached) if uncached else ():
            request = self._request(asked)
            self._cache.put(request, reply)
            yield from ((question, read_verdict(reply)) for question in alike[request.prompt])

    def _uncached(self, questions: Sequence[Question]) -> list[Question]:
        by_wording = {(question.source_text, question.target_text): question for question in questions}
        uncached = [question for question in by_wording.values() if self._cached(question) is None]
        for path in (self._cache.path(self._request(question)) for question in uncached):
            if path.exists():
                _log.warning("the cache entry %s is damaged; asking the model again", path)
        return uncached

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
        return [self._prompt.ask([question]) for question in self._uncached(questions)]

    def _replies(self, questions: list[Question]) -> Iterator[tuple[Question, str]]:
        prompts = [self._prompt.ask([question]) for question in questions]
        for number, log_odds in self._chat.loaded.log_odds(prompts, "1:", "Yes", "No"):
            yield questions[number], graded_reply(log_odds)


class ChatJudge(CachedJudge):
    """A hosted or LangChain model. It sees several pairs in one request, and answers Yes or No."""

    def __init__(self, chat: "BaseChatModel", prompt: JudgePrompt, cache: ReplyCache, batch: int) -> None:
        super().__init__(chat, prompt, cache)
        self._chat, self._batch = chat, batch
        self._parameters["batch"] = batch
        self.destination = destination(chat)

    def requests(self, questions: Sequence[Question]) -> list[str]:
        return [self._prompt.ask(_with_sentinels(batch)) for batch in self._batches(self._uncached(questions))]

    def _batches(self, questions: list[Question]) -> list[list[Question]]:
        return [questions[block] for block in blocks(len(questions), self._batch)]

    def _replies(self, questions: list[Question]) -> Iterator[tuple[Question, str]]:
        failures: list[UnusableReply] = []
        split: list[list[Question]] = []
        # A batch that fails is asked again pair by pair, so that one pair cannot cost the others their verdicts.
        for batches in (self._batches(questions), split):
            for batch, outcome in map_requests(self._try, batches, self._chat):
                if not isinstance(outcome, UnusableReply):
                    yield from zip(batch, outcome, strict=True)
                elif len(batch) > 1:
                    split += [[question] for question in batch]
                else:
                    failures.append(outcome)
        if failures:
            _log.warning("%s gave no verdict on %d pair(s): %s", self.name, len(failures), failures[0])

    def _try(self, batch: list[Question]) -> tuple[list[Question], list[str] | UnusableReply]:
        """The batch, with its replies or its failure. It is an outage if the model fails on a sentinel too."""
        try:
            return batch, self._send(batch)
        except UnusableReply as failure:
            try:
                self._send(list(_SENTINELS)[:1])
            except UnusableReply as error:
                raise Outage(f"{self.name}: {error}") from error
            return batch, failure

    def _send(self, batch: list[Question]) -> list[str]:
        """For each pair, the reply as if it had been asked alone."""
        asked = _with_sentinels(batch)
        try:
            reply = self._chat.invoke(self._prompt.ask(asked))
        except UnusableReply:
            raise
        except AutoAlignError as error:
            raise Outage(str(error)) from error
        except Exception as error:  # of a LangChain model; its message may hold a key, and a run's notes are saved
            if getattr(error, "status_code", None) in INPUT_REJECTED:
                raise UnusableReply(type(error).__name__) from error
            raise Outage(f"{self.name}: {type(error).__name__}") from error
        answers = dict(zip(asked, parse_answers(finished_text(reply), len(asked)), strict=True))
        if any(answers.get(sentinel, right) != right for sentinel, right in _SENTINELS.items()):
            raise UnusableReply("the reply is wrong about a pair whose answer is plain")
        return [f"1: {answers[question]}" for question in batch]


def _with_sentinels(batch: list[Question]) -> list[Question]:
    return [*batch, *_SENTINELS] if len(batch) > 1 else batch


class ReplayJudge(Judge):
    """The cache alone. A miss is an error."""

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
