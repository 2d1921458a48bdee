"""Which files make up an input, and which syntax each is in."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from autoalign.errors import AutoAlignError
from autoalign.reading.benchmark_folders import benchmark_side, table_files
from autoalign.reading.streams import open_bytes, open_text, unpacked_name
from autoalign.reading.syntax import chunks

SYNTAXES = {
    "nt": ("ntriples", "n-triples"),
    "nq": ("nquads", "n-quads"),
    "ttl": ("turtle", "n3"),
    "trig": (),
    "rdf": ("xml", "owl", "rdfs", "rdfxml"),
    "jsonld": ("json", "json-ld", "jsonl", "ndjson"),
}
TABLE_FORMATS = {
    "csv": ("tsv", "tab", "psv"),
    "xlsx": ("xls", "xlsm", "xlsb", "ods", "excel"),
    "parquet": ("pq",),
    "records": (),
}
FORMATS = SYNTAXES | TABLE_FORMATS
_BY_NAME = {name: syntax for syntax, aliases in FORMATS.items() for name in (syntax, *aliases)}
_JSON_NAMES = ("json", "jsonl", "ndjson")  # these hold JSON-LD or records
_KEYWORD = re.compile(r'"@(context|id|graph)"\s*:')
_TURTLE_START = re.compile(rb"(\xef\xbb\xbf)?\s*(#|@?prefix\s|@?base\s|<\w+://)", re.IGNORECASE)
_SIGNS_OF_RDF = {".json": b'"@', ".jsonl": b'"@', ".ndjson": b'"@', ".xml": b"22-rdf-syntax-ns"}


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
    if tables := benchmark_side(path, 1):
        return table_files(tables[0])
    if not path.is_dir():
        return [path]
    visible = [file for file in _visible(path) if file.is_file()]
    files = [file for file in visible if _is_rdf(file) or (format and not unpacked_name(file).suffix)]
    if format and not files:
        files = visible
    if not files:
        raise AutoAlignError(f"{path}: the folder holds no RDF files; give --format if their names do not tell")
    return files


def passed_over(folder: Path, files: list[Path]) -> list[str]:
    others = set(_visible(folder)).difference(files)
    return sorted(str(path.relative_to(folder)) for path in others if path.is_symlink() or not path.is_dir())


def table_format(path: Path, format: str | None = None) -> str | None:
    """None for RDF and for a folder."""
    extension = unpacked_name(path).suffix[1:]
    name = extension if extension in _BY_NAME else (format or "").lower()
    if path.is_dir() or benchmark_side(path, 1):
        return None
    if name in _JSON_NAMES:
        with open_text(path) as stream:
            return None if any(map(_KEYWORD.search, chunks(stream))) else "records"
    return _BY_NAME[name] if _BY_NAME.get(name) in TABLE_FORMATS else None


def syntax_of(path: Path) -> str | None:
    """The syntax of RDF that the file's name tells."""
    suffix = unpacked_name(path).suffix
    # Ontology editors save Turtle under these names too.
    if suffix in (".owl", ".rdf", ".rdfs") and _TURTLE_START.match(_start(path)):
        return "ttl"
    return syntax if (syntax := _BY_NAME.get(suffix[1:])) in SYNTAXES else None


def named_syntax(format: str) -> str:
    if format.lower() not in _BY_NAME:
        raise AutoAlignError(f"unknown --format {format}: use one of {', '.join(FORMATS)}")
    return _BY_NAME[format.lower()]


def _is_rdf(file: Path) -> bool:
    """Dumps come with catalogues and metadata in plain XML and JSON."""
    sign = _SIGNS_OF_RDF.get(unpacked_name(file).suffix)
    return sign in _start(file) if sign else syntax_of(file) is not None


def _visible(folder: Path) -> list[Path]:
    return [
        path for path in sorted(folder.rglob("*")) if not any(part[0] == "." for part in path.relative_to(folder).parts)
    ]


def _start(file: Path) -> bytes:
    with open_bytes(file) as stream:
        return stream.read(1 << 16)
