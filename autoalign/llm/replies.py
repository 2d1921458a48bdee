"""Reads a model's reply."""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from autoalign.errors import AutoAlignError
from autoalign.llm.prompt import Question

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage

_CUT_OFF = "the reply was cut off; --max-tokens raises the limit, which thinking counts against"
_FAILED_ENDINGS = {
    **dict.fromkeys(("length", "max_tokens"), _CUT_OFF),
    **dict.fromkeys(("model_context_window_exceeded", "pause_turn"), "the reply was cut off"),
    **dict.fromkeys(("refusal", "content_filter", "safety"), "the model refused"),
}
_TAG = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
_REASONING_ENDS = re.compile(rf"</{_TAG}>|\[/THINK\]|<\|channel\|>final<\|message\|>", re.IGNORECASE)
_REASONING_BEGINS = re.compile(rf"<{_TAG}>|\[THINK\]|<\|channel\|>analysis", re.IGNORECASE)
_ARRAY_BEGINS = re.compile(r"\[\s*[\[{]")
# An empty array within prose may be part of a refusal, so it must stand on a line of its own.
_EMPTY_ARRAY = re.compile(r'^(```(json)?)?\s*(\{\s*"\w+"\s*:\s*)?\[\s*\]\s*\}?\s*(```)?$', re.MULTILINE)


class UnusableReply(AutoAlignError):
    """The reply is no answer. It is never cached, and never taken to mean "no pairs"."""


def finished_text(reply: "BaseMessage") -> str:
    for key in ("finish_reason", "stop_reason", "done_reason"):
        if failure := _FAILED_ENDINGS.get(str(reply.response_metadata.get(key)).lower()):
            raise UnusableReply(failure)
    return reply.text


def parse_pairs(reply: str, question: Question) -> list[tuple[str, str]]:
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


def without_reasoning(reply: str) -> str:
    """Some chat templates open the reasoning in the prompt, so that the reply holds only its end."""
    after_the_last = _REASONING_ENDS.split(reply)[-1]
    return _REASONING_BEGINS.split(after_the_last)[0].strip()


def _offered(array: list[list[str]], question: Question) -> list[tuple[str, str]]:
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
