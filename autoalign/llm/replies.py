"""Reads type pairs out of a model's reply."""

import json
import re
from typing import Any

from autoalign.errors import AutoAlignError
from autoalign.llm.prompt import Question

_REASONING = re.compile(r"<think>.*?(</think>|\Z)", re.DOTALL)


class UnusableReply(AutoAlignError):
    """The reply is no answer. It is never cached, and never taken to mean "no pairs"."""


def parse_pairs(reply: str, question: Question) -> list[tuple[str, str]]:
    """The pairs in the reply, less those with a type that was never offered."""
    sources, targets = (
        {name.casefold(): name for name in names} | {name: name for name in names}
        for names in (question.source_types, question.target_types)
    )
    pairs = []
    for pair in _array_of_pairs(_REASONING.sub("", reply).strip()):
        for left, right in (pair, pair[::-1]):
            source = sources.get(left) or sources.get(left.strip().casefold())
            target = targets.get(right) or targets.get(right.strip().casefold())
            if source and target:
                pairs.append((source, target))
                break
    return list(dict.fromkeys(pairs))


def _array_of_pairs(reply: str) -> list[list[str]]:
    if not reply:
        raise UnusableReply("the reply is empty")
    for start in re.finditer(r"\[\s*[\[{]", reply):
        try:
            items, _ = json.JSONDecoder().raw_decode(reply, start.start())
        except (ValueError, RecursionError):
            break
        pairs = [pair for item in items if (pair := _as_pair(item))]
        if pairs:
            return pairs
    # An empty array within prose may be part of a refusal, so it must stand on a line of its own.
    if re.search(r'^(```(json)?)?\s*(\{\s*"\w+"\s*:\s*)?\[\s*\]\s*\}?\s*(```)?$', reply, re.MULTILINE):
        return []
    raise UnusableReply(f"the reply holds no whole JSON array of pairs: {reply[:80]!r}")


def _as_pair(item: Any) -> list[str] | None:
    names = list(item.values()) if isinstance(item, dict) else item
    is_pair = isinstance(names, list) and len(names) == 2 and all(isinstance(name, str) for name in names)
    return names if is_pair else None
