"""JSON-LD, as one document or as one document a line."""

import logging
import re
from collections.abc import Iterable, Iterator

import pyoxigraph as ox

from autoalign.core.link import is_absolute
from autoalign.errors import some_of
from autoalign.io.rdf.contexts import with_known_contexts
from autoalign.io.rdf.documents import Pipe, depth_guard
from autoalign.io.rdf.syntax import chunks, fault, parse
from autoalign.io.rdf.terms import Convert, Item
from autoalign.io.streams import File, base_iri, open_text

_log = logging.getLogger("autoalign")


def read_jsonld(path: File, convert: Convert[Item]) -> Iterator[Item]:
    undefined: set[str] = set()
    with open_text(path, newline="") as stream:
        pipe = Pipe(with_known_contexts(_screened(chunks(stream))))
        try:
            yield from convert(_with_defined_keys(parse(pipe, ox.RdfFormat.JSON_LD, base_iri(path)), undefined))
        except (SyntaxError, MemoryError) as error:
            raise fault(path, error, getattr(error, "lineno", None) or pipe.line_of(error)) from error
    _report(path, undefined)


def read_jsonld_lines(path: File, convert: Convert[Item], skipped: list[str] | None) -> Iterator[Item]:
    """Reads each line as a document with its own blank nodes. Unreadable lines are listed in `skipped`, if given."""
    undefined: set[str] = set()
    base = base_iri(path)
    with open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            if not (line := line.lstrip("\ufeff").strip()):  # files that were joined keep their byte-order marks
                continue
            try:
                text = "".join(with_known_contexts(_screened([line])))
                parsed = ox.parse(text, ox.RdfFormat.JSON_LD, base_iri=base, lenient=True, rename_blank_nodes=True)
                yield from list(convert(_with_defined_keys(parsed, undefined)))
            except (SyntaxError, MemoryError) as error:
                if skipped is None:
                    raise fault(path, error, number) from error
                skipped.append(f"{path}:{number}")
    _report(path, undefined)


def _with_defined_keys(parsed: Iterable[ox.Quad], undefined: set[str]) -> Iterator[ox.Quad]:
    """The quads whose predicate is an IRI. Other keys, which the lenient parser lets through, go to `undefined`."""
    for quad in parsed:
        if is_absolute(quad.predicate.value):
            yield quad
        else:
            undefined.add(quad.predicate.value)


def _report(path: File, undefined: set[str]) -> None:
    if not undefined:
        return
    keys = some_of(sorted(undefined))
    with open_text(path) as stream:
        if not any('"@context"' in chunk for chunk in chunks(stream)):
            cause = f"this is plain JSON, not JSON-LD: no @context defines its keys ({keys})"
            raise fault(path, f"{cause}; --format records reads it as a table")
    _log.warning("%s: did not read the keys that its @context does not define: %s", path, keys)


def _screened(text: Iterable[str]) -> Iterator[str]:
    follow = depth_guard()
    in_string, escape = 0, ""
    for chunk in text:
        plain = re.sub(r"\\.", "", escape + chunk)
        escape = "\\" if plain.endswith("\\") else ""
        parts = plain.split('"')
        follow(re.findall(r"[][{}]", "".join(parts[in_string::2])))
        in_string = (in_string + len(parts) - 1) % 2
        yield chunk
