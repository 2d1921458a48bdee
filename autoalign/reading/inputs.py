"""Which files make up an input, and which syntax each is in."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from autoalign.errors import AutoAlignError
from autoalign.reading.benchmark_folders import benchmark_side, table_files
from autoalign.reading.streams import open_bytes, unpacked_name

SYNTAXES = {
    "nt": ("ntriples", "n-triples"),
    "nq": ("nquads", "n-quads"),
    "ttl": ("turtle", "n3"),
    "trig": (),
    "rdf": ("xml", "owl", "rdfs", "rdfxml"),
    "jsonld": ("json", "json-ld"),
}
_BY_NAME = {name: syntax for syntax, aliases in SYNTAXES.items() for name in (syntax, *aliases)}
_TURTLE_START = re.compile(rb"(\xef\xbb\xbf)?\s*(#|@?prefix\s|@?base\s|<\w+://)", re.IGNORECASE)
_SIGNS_OF_RDF = {".json": b'"@', ".xml": b"22-rdf-syntax-ns"}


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


def syntax_of(path: Path) -> str | None:
    suffix = unpacked_name(path).suffix
    # Ontology editors save Turtle under these names too.
    return (
        "ttl" if suffix in (".owl", ".rdf", ".rdfs") and _TURTLE_START.match(_start(path)) else _BY_NAME.get(suffix[1:])
    )


def named_syntax(format: str) -> str:
    if format.lower() not in _BY_NAME:
        raise AutoAlignError(f"unknown --format {format}: use one of {', '.join(SYNTAXES)}")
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
