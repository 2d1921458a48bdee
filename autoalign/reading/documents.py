"""Turtle, TriG and JSON-LD."""

import io
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from autoalign.core.link import is_absolute
from autoalign.errors import some_of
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
    parse,
)
from autoalign.reading.terms import Convert, Item

_log = logging.getLogger("autoalign")

_NEEDS_MENDING = re.compile(
    r"""["']@(?:[\w-]*[_@]|[\w-]*-(?!\w)|[A-Za-z]*[^A-Za-z\s.;,\]\)-]|\s)|<[^>\n\\]*+[\\\n]|\ufeff"""
)


def read_document(path: Path, syntax: ox.RdfFormat, convert: Convert[Item]) -> Iterator[Item]:
    is_json = syntax == ox.RdfFormat.JSON_LD
    with open_text(path, newline="") as stream:
        pipe = _Pipe((_screen_json if is_json else _screen_turtle)(chunks(stream)))
        try:
            parsed = parse(pipe, syntax, base=path.absolute().as_uri())
            yield from convert(_with_defined_keys(path, parsed) if is_json else parsed)
        except (SyntaxError, MemoryError) as error:
            raise fault(path, error, getattr(error, "lineno", None) or pipe.line_of(error)) from error


def _with_defined_keys(path: Path, parsed: Iterable[ox.Quad]) -> Iterator[ox.Quad]:
    """In JSON-LD, a key that stands for no IRI says nothing. The lenient parser would take it for a predicate."""
    undefined: set[str] = set()
    for quad in parsed:
        if is_absolute(quad.predicate.value):
            yield quad
        else:
            undefined.add(quad.predicate.value)
    if undefined:
        keys = some_of(sorted(undefined))
        with open_text(path) as stream:
            if not any('"@context"' in chunk for chunk in chunks(stream)):
                raise fault(path, f"this is plain JSON, not JSON-LD: no @context defines its keys ({keys})")
        _log.warning("%s: did not read the keys that its @context does not define: %s", path, keys)


def _screen_turtle(text: Iterator[str]) -> Iterator[str]:
    follow, line, held = _depth_guard(), 1, ""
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
        """The parser does not say where a literal was too long, but it has read no further."""
        if not isinstance(error, MemoryError) and str(error) != TOO_LONG:
            return None
        return 1 + self._earlier_lines + self._piece.getvalue().count(b"\n", 0, self._piece.tell() - 1)
