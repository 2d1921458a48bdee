"""Which files make up an input, and which syntax each is in."""

import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from autoalign.errors import AutoAlignError, some_of
from autoalign.io.archives import is_archive, members
from autoalign.io.rdf.benchmark_folders import benchmark_side, table_files
from autoalign.io.rdf.syntax import chunks
from autoalign.io.streams import File, open_bytes, open_text, unpacked_name

_log = logging.getLogger("autoalign")

SYNTAXES = {
    "nt": ("ntriples", "n-triples"),
    "nq": ("nquads", "n-quads"),
    "ttl": ("turtle", "n3"),
    "trig": (),
    "rdf": ("xml", "owl", "rdfs", "rdfxml", "owx", "owlxml"),
    "jsonld": ("json", "json-ld"),
    "ndjson": ("jsonl", "ndjsonld", "jsonldl"),
    "obo": (),
}
TABLE_FORMATS = {
    "csv": ("tsv", "tab", "psv"),
    "xlsx": ("xls", "xlsm", "xlsb", "ods", "excel"),
    "parquet": ("pq",),
    "records": (),
    "sqlite": ("sqlite3", "db", "db3"),
}
FORMATS = SYNTAXES | TABLE_FORMATS
_BY_NAME = {name: syntax for syntax, aliases in FORMATS.items() for name in (syntax, *aliases)}
_JSON_NAMES = ("json", "jsonl", "ndjson")  # these hold JSON-LD or records
_KEYWORD = re.compile(r'"@(context|id|graph)"\s*:')
_TURTLE_START = re.compile(rb"(\xef\xbb\xbf)?\s*(#|@?prefix\s|@?base\s|<\w+://)", re.IGNORECASE)
_TWO_OBJECTS = re.compile(rb"(\xef\xbb\xbf)?\s*\{.*\}[ \t\r]*\n\s*\{")
_SIGNS_OF_RDF = {
    ".xml": re.compile(rb"22-rdf-syntax-ns|2002/07/owl#"),
    **{f".{name}": re.compile(rb'"@[a-z]+"\s*:') for name in _JSON_NAMES},
}


def is_frame(given: object) -> bool:
    """Whether it is a pandas or Polars frame. Neither library is imported to find out."""
    kinds = ("pandas", "DataFrame"), ("polars", "DataFrame"), ("polars", "LazyFrame")
    return any(name in sys.modules and isinstance(given, getattr(sys.modules[name], kind)) for name, kind in kinds)


def is_records(given: object) -> bool:
    return isinstance(given, list | tuple) and bool(given) and all(isinstance(one, Mapping) for one in given)


def listed_inputs(inputs: Iterable[object]) -> list[Any]:
    """One list of the inputs, which may be given singly or in lists. A list of dicts is one input."""
    lists = (
        given if isinstance(given, list | tuple) and given and not is_records(given) else [given] for given in inputs
    )
    return [one for several in lists for one in several]


def holds_tables(given: object, format: str | None) -> bool:
    """Whether the input is tabular. A folder or an archive is if it has tables and no RDF."""
    if not isinstance(given, str | os.PathLike):
        return is_frame(given) or is_records(given)
    if benchmark_side(path := Path(given), 1):
        return False
    if path.is_dir():
        return not is_rdf(file := input_files(path, format)[0]) and bool(table_format(file, format))
    if not is_archive(path):
        return bool(table_format(path, format))
    has_table = False
    for member in members(path):
        if table_format(member, format):
            has_table = True
        elif is_rdf(member, format):
            return False
    return has_table


def all_input_files(inputs: Iterable[object], format: str | None) -> tuple[Path, ...]:
    """The files behind those of the inputs that are paths."""
    if format:
        named_syntax(format)
    paths = (Path(given) for given in inputs if isinstance(given, str | os.PathLike))
    return tuple(file.absolute() for path in paths for file in input_files(path, format))


def input_files(path: Path, format: str | None = None) -> list[Path]:
    """The files that reading `path` may open."""
    if not path.exists():
        raise AutoAlignError(f"{path}: no such file or folder")
    if side := benchmark_side(path, 1):
        return table_files(side[0])
    if not path.is_dir():
        return [path]
    visible = [file for file in _visible(path) if file.is_file()]
    files = [file for file in visible if is_rdf(file, format)]
    if not files or _BY_NAME.get((format or "").lower()) in TABLE_FORMATS:
        tables = [file for file in visible if table_format(file, format)]
        # Beside other tables, JSON is metadata.
        tables = [file for file in tables if unpacked_name(file).suffix != ".json"] or tables
        files = visible if _BY_NAME.get((format or "").lower()) in SYNTAXES and not tables else tables
    if not files:
        raise AutoAlignError(
            f"{path}: the folder holds no RDF files and no tables; give --format if their names do not tell"
        )
    return files


def archived_files(archive: File, format: str | None) -> Iterator[tuple[File, str | None]]:
    """The RDF in an archive, each with the syntax that it has if its own name tells none."""
    found, others = 0, []
    for member in members(archive):
        if is_rdf(member, format) and not is_archive(member):
            found += 1
            yield member, format
        else:
            others.append(str(member.path))
    if not found and (syntax := format or inner_syntax(archive)):
        yield from ((member, syntax) for member in members(archive))
    elif not found:
        raise AutoAlignError(f"{archive}: it holds no RDF files; give --format if their names do not tell")
    elif others:
        warn_of_unread(archive, others)


def warn_of_unread(container: File, names: list[str]) -> None:
    _log.warning("%s: did not read what is not named as RDF: %s", container, some_of(names))


def passed_over(folder: Path, files: list[Path]) -> list[str]:
    others = set(_visible(folder)).difference(files)
    return sorted(str(path.relative_to(folder)) for path in others if path.is_symlink() or not path.is_dir())


def table_format(file: File, format: str | None = None) -> str | None:
    """A table's format, or None for RDF. The file's name outranks `format`, unless that says what JSON holds."""
    extension, told = unpacked_name(file).suffix[1:], (format or "").lower()
    is_declared = extension in _JSON_NAMES and told in ("records", "jsonld", "json-ld")
    name = extension if extension in _BY_NAME and not is_declared else told
    if name in _JSON_NAMES:
        with open_text(file) as stream:
            return None if any(map(_KEYWORD.search, chunks(stream))) else "records"
    return _BY_NAME[name] if _BY_NAME.get(name) in TABLE_FORMATS else None


def syntax_of(file: File) -> str | None:
    """The syntax of RDF that the file's name tells."""
    extension = unpacked_name(file).suffix[1:]
    # Ontology editors save Turtle under these names too.
    if extension in ("owl", "rdf", "rdfs") and _TURTLE_START.match(_start(file)):
        return "ttl"
    if _BY_NAME.get(extension) == "jsonld" and _TWO_OBJECTS.match(_start(file)):
        return "ndjson"
    if _BY_NAME.get(extension) == "ndjson" and _start(file).lstrip().startswith(b"["):
        return "jsonld"
    return _BY_NAME[extension] if _BY_NAME.get(extension) in SYNTAXES else None


def inner_syntax(archive: File) -> str | None:
    """The syntax that a name such as "dump.nt.zip" tells."""
    syntax = _BY_NAME.get(unpacked_name(archive).with_suffix("").suffix[1:])
    return syntax if syntax in SYNTAXES else None


def is_rdf(file: File, format: str | None = None) -> bool:
    """Whether a file in a folder or an archive is RDF. Dumps also come with metadata in plain XML and JSON."""
    if not (suffix := unpacked_name(file).suffix):
        return bool(format)
    if is_archive(file):
        return inner_syntax(file) is not None
    sign = _SIGNS_OF_RDF.get(suffix)
    return bool(sign.search(_start(file))) if sign else syntax_of(file) is not None


def named_syntax(format: str) -> str:
    if format.lower() not in _BY_NAME:
        raise AutoAlignError(f"unknown --format {format}: use one of {', '.join(FORMATS)}")
    return _BY_NAME[format.lower()]


def _visible(folder: Path) -> list[Path]:
    return [
        path for path in sorted(folder.rglob("*")) if not any(part[0] == "." for part in path.relative_to(folder).parts)
    ]


def _start(file: File) -> bytes:
    with open_bytes(file) as stream:
        return stream.read(1 << 16)
