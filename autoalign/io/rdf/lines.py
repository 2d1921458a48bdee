"""N-Triples and N-Quads."""

import re
from collections.abc import Iterator

import pyoxigraph as ox

from autoalign.io.rdf.syntax import MAX_DEPTH, MAX_LITERAL, TOO_DEEP, TOO_LONG, chunks, fault, mend, parse
from autoalign.io.rdf.terms import Convert, Item
from autoalign.io.streams import File, open_text

_WEB_PAGE = re.compile(r"\s*<(!doctype html|html)", re.IGNORECASE)
_PACKED = ("\x1f\udc8b", "BZh", "\udcfd7zXZ", "(\udcb5/\udcfd", "PK\x03\x04")
_NO_STATEMENT = re.compile(r"\n[ \t]*(?=[#\n]|\Z)")


def read_lines(path: File, convert: Convert[Item], skipped: list[str] | None) -> Iterator[Item]:
    """The file's statements. Unreadable lines are listed in `skipped`; without that list, the first is an error."""
    first = 1
    with open_text(path, errors="surrogateescape") as stream:
        for chunk in chunks(stream):
            if first == 1 and _WEB_PAGE.match(chunk):
                raise fault(path, "this is an HTML page, not RDF; did a download fail?", 1)
            if first == 1 and chunk.startswith(_PACKED):
                raise fault(path, "it is compressed; give it the extension .gz, .bz2, .xz, .zst or .zip")
            yield from _all_at_once(chunk, convert) or _one_by_one(chunk, convert, path, first, skipped)
            first += chunk.count("\n")


def _all_at_once(chunk: str, convert: Convert[Item]) -> list[Item] | None:
    try:
        found = _parse(chunk, convert)
    except (SyntaxError, MemoryError):
        return None
    # The lenient parser lets an unclosed term run on into the next line, which would lose a statement.
    return found if len(found) == chunk.count("\n") + 1 - len(_NO_STATEMENT.findall("\n" + chunk)) else None


def _one_by_one(
    chunk: str, convert: Convert[Item], path: File, first: int, skipped: list[str] | None
) -> Iterator[Item]:
    for number, line in enumerate(chunk.split("\n"), first):
        try:
            yield from _all_at_once(line, convert) or _parse(mend(line, one_statement_a_line=True), convert)
        except (SyntaxError, MemoryError) as error:
            if skipped is None:
                cause = "the statement is incomplete" if "end of file" in str(error) else error
                raise fault(path, cause, number) from error
            skipped.append(f"{path}:{number}")


def _parse(text: str, convert: Convert[Item]) -> list[Item]:
    if len(text) > MAX_LITERAL and max(map(len, text.split("\n"))) > MAX_LITERAL:
        raise SyntaxError(TOO_LONG)
    if text.count("<<(") > MAX_DEPTH and max(line.count("<<(") for line in text.split("\n")) > MAX_DEPTH:
        raise SyntaxError(TOO_DEEP)
    try:
        return list(convert(parse(text.encode(), ox.RdfFormat.N_QUADS)))
    except UnicodeEncodeError as error:
        raise SyntaxError("not UTF-8 text; save it as UTF-8") from error
