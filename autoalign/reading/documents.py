"""Turtle, TriG and JSON-LD."""

import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from autoalign.core.graph import Statement
from autoalign.reading.streams import open_text
from autoalign.reading.syntax import (
    MAX_DEPTH,
    MAX_LITERAL,
    TOO_DEEP,
    TOO_LONG,
    chunks,
    fault,
    mend,
    open_string_start,
    statements,
)

_NEEDS_MENDING = re.compile(
    r"""["']@(?:[\w-]*[_@]|[\w-]*-(?!\w)|[A-Za-z]*[^A-Za-z\s.;,\]\)-]|\s)|<[^>\n\\]*+[\\\n]|\ufeff"""
)


def read_document(path: Path, syntax: ox.RdfFormat, scope: str) -> Iterator[Statement]:
    screen = _screen_json if syntax == ox.RdfFormat.JSON_LD else _screen_turtle
    with open_text(path, newline="") as stream:
        try:
            yield from statements(_Pipe(screen(chunks(stream))), syntax, scope, base=path.absolute().as_uri())
        except (SyntaxError, MemoryError) as error:
            raise fault(path, error, getattr(error, "lineno", None)) from error


def _screen_turtle(text: Iterator[str]) -> Iterator[str]:
    follow, line, held = _depth_guard(), 1, ""
    for more in text:
        end = open_string_start(whole := held + more)
        chunk, held = whole[:end], whole[end:]
        if len(held) > MAX_LITERAL:
            raise SyntaxError(TOO_LONG)
        if chunk:
            follow(re.findall(r"<<\(|\)>>", chunk))
            yield mend(chunk, first_line=line) if _NEEDS_MENDING.search(chunk) else chunk
            line += chunk.count("\n")
    yield held


def _screen_json(text: Iterator[str]) -> Iterator[str]:
    follow = _depth_guard()
    in_string, escape = 0, ""
    for chunk in text:
        plain = re.sub(r"\\.", "", escape + chunk)
        escape = "\\" if plain.endswith("\\") else ""
        parts = plain.split('"')
        follow(re.findall(r"[][{}]", "".join(parts[in_string::2])))
        in_string = (in_string + len(parts) - 1) % 2
        yield chunk


def _depth_guard() -> Callable[[list[str]], None]:
    """The parser recurses on JSON and on triple terms, and would crash the process on deep ones."""
    depth = 0

    def follow(brackets: list[str]) -> None:
        nonlocal depth
        for bracket in brackets:
            depth = depth + 1 if bracket in ("[", "{", "<<(") else max(depth - 1, 0)
            if depth > MAX_DEPTH:
                raise SyntaxError(TOO_DEEP)

    return follow


class _Pipe(io.RawIOBase):
    """Pieces of text, as the binary file that the parser wants."""

    def __init__(self, text: Iterator[str]) -> None:
        self._text, self._piece = text, io.BytesIO()

    def readinto(self, buffer: Any) -> int:
        if size := self._piece.readinto(buffer):
            return size
        self._piece = io.BytesIO(next(self._text, "").encode())
        return self._piece.readinto(buffer)
