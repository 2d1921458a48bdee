"""Puts a context of our own where JSON-LD refers to that of schema.org, so that nothing is fetched."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from autoalign.core.vocabulary import SCHEMA_CONTEXT, SCHEMA_CONTEXT_ADDRESS
from autoalign.io.rdf.syntax import MAX_LITERAL

_KEY = '"@context"'
_REFERENCE = re.compile(_KEY + r'\s*(?::\s*(?=["\[]|\Z)|\Z)')
_DECODER = json.JSONDecoder()


def with_known_contexts(text: Iterable[str]) -> Iterator[str]:
    """The text with the context replaced. Pieces may end anywhere, and lines keep their numbers."""
    held = ""
    for piece in text:
        done, held = _replaced(held + piece)
        if len(held) > MAX_LITERAL:  # no context after all; the parser will say what is wrong
            done, held = done + held, ""
        if done:
            yield done
    yield held


def _replaced(text: str) -> tuple[str, str]:
    """The text that is done with, and its end, where a context may have begun."""
    done: list[str] = []
    at = 0
    while key := _REFERENCE.search(text, at):
        try:
            context, end = _DECODER.raw_decode(text, key.end())
        except json.JSONDecodeError:
            return "".join(done) + text[at : key.start()], text[key.start() :]
        done += text[at : key.end()], json.dumps(_resolved(context)), "\n" * text.count("\n", key.end(), end)
        at = end
    end = max(at, len(text) - len(_KEY))
    return "".join(done) + text[at:end], text[end:]


def _resolved(context: Any) -> Any:
    if isinstance(context, list):
        return list(map(_resolved, context))
    return SCHEMA_CONTEXT if isinstance(context, str) and re.fullmatch(SCHEMA_CONTEXT_ADDRESS, context) else context
