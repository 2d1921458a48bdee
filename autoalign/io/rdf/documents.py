"""Turtle and TriG, and the guards that JSON-LD shares with them."""

import io
import re
from collections.abc import Callable, Iterator
from typing import Any

import pyoxigraph as ox

from autoalign.io.rdf.syntax import (
    MAX_DEPTH,
    MAX_LITERAL,
    TOO_DEEP,
    TOO_LONG,
    chunks,
    fault,
    mend,
    open_string_start,
    parse,
)
from autoalign.io.rdf.terms import Convert, Item
from autoalign.io.streams import File, base_iri, open_text

_NEEDS_MENDING = re.compile(
    r"""["']@(?:[\w-]*[_@]|[\w-]*-(?!\w)|[A-Za-z]*[^A-Za-z\s.;,\]\)-]|\s)|<[^>\n\\]*+[\\\n]|\ufeff"""
)


def read_document(path: File, syntax: ox.RdfFormat, convert: Convert[Item]) -> Iterator[Item]:
    with open_text(path, newline="") as stream:
        pipe = Pipe(_screen_turtle(chunks(stream)))
        try:
            yield from convert(parse(pipe, syntax, base_iri(path)))
        except (SyntaxError, MemoryError) as error:
            raise fault(path, error, getattr(error, "lineno", None) or pipe.line_of(error)) from error


def _screen_turtle(text: Iterator[str]) -> Iterator[str]:
    follow, line, held = depth_guard(), 1, ""
    for more in text:
        end = open_string_start(whole := held + more)
        chunk, held = whole[:end], whole[end:]
        if len(held) > MAX_LITERAL:
            raise SyntaxError(TOO_LONG, ("", line + chunk.count("\n"), 0, ""))
        if chunk:
            follow(re.findall(r"<<\(|\)>>", chunk))
            yield mend(chunk, first_line=line) if _NEEDS_MENDING.search(chunk) else chunk
            line += chunk.count("\n")
    yield held


def depth_guard() -> Callable[[list[str]], None]:
    """A function that follows brackets and refuses deep nesting, on which the recursive parser would crash."""
    depth = 0

    def follow(brackets: list[str]) -> None:
        nonlocal depth
        for bracket in brackets:
            depth = depth + 1 if bracket in ("[", "{", "<<(") else max(depth - 1, 0)
            if depth > MAX_DEPTH:
                raise SyntaxError(TOO_DEEP)

    return follow


class Pipe(io.RawIOBase):
    """Pieces of text, as the binary file that the parser wants."""

    def __init__(self, text: Iterator[str]) -> None:
        self._text, self._piece = text, io.BytesIO()
        self._earlier_lines = 0

    def readinto(self, buffer: Any) -> int:
        if size := self._piece.readinto(buffer):
            return size
        if not (text := next(self._text, "")):
            return 0
        self._earlier_lines += self._piece.getvalue().count(b"\n")
        self._piece = io.BytesIO(text.encode())
        return self._piece.readinto(buffer)

    def line_of(self, error: Exception) -> int | None:
        """The line of a literal that was too long. The parser does not give it, but has read no further."""
        if not isinstance(error, MemoryError) and str(error) != TOO_LONG:
            return None
        return 1 + self._earlier_lines + self._piece.getvalue().count(b"\n", 0, self._piece.tell() - 1)
