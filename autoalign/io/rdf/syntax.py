"""What the readers of all RDF syntaxes share: limits, leniency and the wording of faults."""

import re
from collections.abc import Iterator
from typing import Any, TextIO

import pyoxigraph as ox

from autoalign.errors import AutoAlignError
from autoalign.io.streams import File

# The parsers count bytes, and that of JSON-LD stops first, just past 8 MB. No other goes past these characters.
MAX_LITERAL = 10_000_000
MAX_DEPTH = 256
TOO_LONG = "a literal or line is longer than the limit of 8 MB, as written in UTF-8"
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"

_CHUNK = 1 << 18
_IRI = r"<<|<[^>\n]*>"
_STRING = "|".join(
    rf"{q * 3}(?:[^{q}\\]|\\.|{q}(?!{q * 2}))*+{q * 3}|{q}(?!{q * 2})(?:[^{q}\\\n]|\\.)*+{q}" for q in "\"'"
)
_TOKEN = re.compile(
    rf"""(?P<iri>{_IRI}) | (?P<unclosed><)
       | (?P<string>{_STRING})(?:@(?P<language>[\w@-]*(?i:\.utf-?8)?))?
       | \#.* | \\.
       | (?P<blank>_:[\w:-]+(?:\.+[\w:-]+)*)
       | (?P<dot>\.) | (?P<mark>\ufeff)""",
    re.VERBOSE,
)
_UP_TO_AN_OPEN_STRING = re.compile(rf"""(?:[^"'<#\\]+|{_IRI}|{_STRING}|#.*|\\.|<)*+""")
_STRAY_BACKSLASH = re.compile(r"\\(?!u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})")


def parse(source: Any, syntax: ox.RdfFormat, base: str | None = None) -> Iterator[ox.Quad]:
    return ox.parse(source, format=syntax, base_iri=base, lenient=True)


def chunks(stream: TextIO) -> Iterator[str]:
    """Pieces of text that end at the end of a line, unless that line is past the limit."""
    while chunk := stream.read(_CHUNK):
        yield chunk + stream.readline(MAX_LITERAL + _CHUNK)


def open_string_start(text: str) -> int:
    """Where a string of several lines begins that the text does not close; else the end of the text."""
    if '"""' not in text and "'''" not in text:
        return len(text)
    end = next(_UP_TO_AN_OPEN_STRING.finditer(text)).end()
    return end if text.startswith(('"""', "'''"), end) else len(text)


def mend(text: str, one_statement_a_line: bool = False, first_line: int = 1) -> str:
    """Respell what real dumps hold and even the lenient parser refuses."""

    def respell(token: re.Match[str]) -> str:
        if token["unclosed"]:  # the lenient parser would take the statements after it for the rest of the IRI
            raise SyntaxError(
                "an IRI lacks its closing >", ("", first_line + text.count("\n", 0, token.start()), 0, "")
            )
        if token["mark"]:  # files that were joined keep their byte-order marks
            return ""
        if token["iri"]:
            return _STRAY_BACKSLASH.sub(r"\\u005C", token[0])
        if token["language"] is not None:
            return f"{token['string']}@{language_tag(token['language'])}"
        if token["blank"] and one_statement_a_line:
            return "_:" + token[0][2:].replace(":", "·")
        return ".\n" if token["dot"] and one_statement_a_line else token[0]

    return _TOKEN.sub(respell, text)


def language_tag(written: str) -> str:
    """The nearest tag that RDF's grammar allows."""
    direction = written[-5:].lower() if written.lower().endswith(("--ltr", "--rtl")) else ""
    parts = re.findall(r"[A-Za-z0-9]+", written[: len(written) - len(direction)])
    return "-".join(parts if parts and parts[0].isalpha() else ["und", *parts]) + direction


def fault(path: File | str, cause: str | Exception, line: int | None = None) -> AutoAlignError:
    message = str(getattr(cause, "msg", cause))
    if isinstance(cause, MemoryError):
        message = TOO_LONG if "buffer" in message else "out of memory"
    elif "remote contexts" in message:
        message = "it needs a remote JSON-LD context, and only schema.org's is built in: put the context in the file"
    message = re.sub(r"^Parser error (at|between) line [^:]*: |, line \d+, column \d+$", "", message)
    return AutoAlignError(f"{path}{f', line {line}' if line else ''}: {message[:200]}")
