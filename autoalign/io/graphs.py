"""Reads a file, a folder, a data frame or an rdflib graph."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

import pyoxigraph as ox

from autoalign.core.background import Worker
from autoalign.core.graph import Graph, Statement
from autoalign.core.parallel import CORES
from autoalign.core.progress import stage
from autoalign.core.vocabulary import STRING
from autoalign.errors import AutoAlignError, some_of
from autoalign.io.archives import is_archive
from autoalign.io.files import PathLike
from autoalign.io.inputs import (
    FORMATS,
    archived_files,
    holds_tables,
    input_files,
    named_syntax,
    passed_over,
    syntax_of,
    table_format,
    warn_of_unread,
)
from autoalign.io.rdf.benchmark_folders import benchmark_side, read_tables
from autoalign.io.rdf.builder import build_graph
from autoalign.io.rdf.dataset import Dataset, Literal, Quad, Triple
from autoalign.io.rdf.documents import read_document
from autoalign.io.rdf.jsonld import read_jsonld, read_jsonld_lines
from autoalign.io.rdf.lines import read_lines
from autoalign.io.rdf.obo import read_obo
from autoalign.io.rdf.owlxml import read_owlxml
from autoalign.io.rdf.rdfxml import is_owlxml, read_rdfxml
from autoalign.io.rdf.terms import Convert, Item, to_quads, to_statements
from autoalign.io.streams import File
from autoalign.settings import Settings

if TYPE_CHECKING:
    import pandas
    import polars
    import rdflib

Frame = Union["pandas.DataFrame", "polars.DataFrame", "polars.LazyFrame"]
GraphInput = Union[PathLike, "rdflib.Graph", Frame, Sequence[Mapping[str, Any]]]

_BYTES_WORTH_A_PROCESS = 4 << 20

_log = logging.getLogger("autoalign")


def read_pair(source: GraphInput, target: GraphInput | None, settings: Settings) -> tuple[Graph, Graph]:
    if target is None:
        if not (isinstance(source, str | os.PathLike) and Path(source).is_dir() and benchmark_side(Path(source), 1)):
            raise AutoAlignError("give a TARGET too: only a benchmark folder holds both graphs")
        target = source
    of_source, of_target = settings_for_each([source, target], settings)
    with stage("Reading"):
        if CORES > 1 and _is_large_file(source) and _is_large_file(target):
            with Worker() as worker:
                read_target = worker.submit(read_input, target, of_target, 2)
                return read_input(source, of_source, side=1), read_target()
        return read_input(source, of_source, side=1), read_input(target, of_target, side=2)


def read_all(inputs: Sequence[GraphInput], settings: Settings) -> list[Graph]:
    for given in inputs:
        if isinstance(given, str | os.PathLike) and Path(given).is_dir() and benchmark_side(Path(given), 1):
            raise AutoAlignError(f"{given}: a benchmark folder holds two graphs; name a file of each, or use align")
    with stage("Reading"):
        return list(map(read_input, inputs, settings_for_each(inputs, settings)))


def settings_for_each(inputs: Sequence[GraphInput], settings: Settings) -> list[Settings]:
    """Checks the options of tables. A workbook that is both the source and the target takes two sheets in turn."""
    paths = [Path(given) for given in inputs if isinstance(given, str | os.PathLike)]
    for given in settings.no_header:
        if not any(Path(given).resolve().is_relative_to(path.resolve()) for path in paths) or not Path(given).exists():
            raise AutoAlignError(f"--no-header {given}: it is none of the inputs")
    if settings.sheet and not any(
        path.is_dir() or is_archive(path) or table_format(path, settings.format) in ("xlsx", "sqlite") for path in paths
    ):
        raise AutoAlignError("--sheet has no effect without a workbook, a database or a folder of tables")
    if len(paths) == len(inputs) == len(settings.sheet) == 2 and paths[0].samefile(paths[1]):
        return [replace(settings, sheet=(sheet,)) for sheet in settings.sheet]
    return [settings] * len(inputs)


def read_input(source: GraphInput, settings: Settings, side: int = 1) -> Graph:
    """Reads one graph, one table or related tables."""
    if holds_tables(source, settings.format):
        from autoalign.io.tables.opening import open_tables

        database = open_tables(source, settings)
        if not len(graph := database.graph(settings.compare_ids)):
            raise AutoAlignError(
                f"{database.name}: it holds nothing to compare" + " but its ids" * bool(graph.id_column)
            )
        return graph
    return read_graph(source, side, settings.format, settings.skip_bad_lines)


def read_graph(source: GraphInput, side: int = 1, format: str | None = None, skip_bad_lines: bool = False) -> Graph:
    """Reads RDF. `side` picks one of a benchmark folder's two graphs; `format` serves files whose name tells none."""
    skipped: list[str] = []
    if isinstance(source, str | os.PathLike):
        name, found = str(source), read_statements(Path(source), side, format, skipped if skip_bad_lines else None)
    else:
        name, found = "the rdflib graph", _from_rdflib(source)
    graph = build_graph(found)
    _report(name, len(graph), skipped)
    return graph


def read_dataset(source: GraphInput, side: int, format: str | None, skip_bad_lines: bool) -> Dataset:
    """As `read_graph`, with nothing left out. The blank nodes of any two sides differ."""
    if not isinstance(source, str | os.PathLike):
        return Dataset(map(as_quad, _from_rdflib(source)))
    path = Path(source)
    skipped: list[str] = []
    to_skip = skipped if skip_bad_lines else None
    if tables := benchmark_side(path, side):
        dataset = Dataset(map(as_quad, read_tables(*tables, to_skip)))
    else:
        dataset = Dataset(_read_files(path, format, to_skip, lambda file: to_quads(f"_:i{side}f{file}b")))
    _report(str(path), len(dataset), skipped)
    return dataset


def read_statements(
    path: Path, side: int = 1, format: str | None = None, skipped: list[str] | None = None
) -> Iterator[Statement]:
    if tables := benchmark_side(path, side):
        return read_tables(*tables, skipped)
    return _read_files(path, format, skipped, lambda file: to_statements(f"_:{file}."))


def _is_large_file(given: GraphInput) -> bool:
    """Whether it is a file that another process can open too, and that takes longer to read than one takes to start."""
    if not isinstance(given, str | Path) or Path(given).absolute().is_relative_to("/dev"):
        return False
    return Path(given).is_file() and Path(given).stat().st_size > _BYTES_WORTH_A_PROCESS


def _report(name: str, size: int, skipped: list[str]) -> None:
    if not size:
        raise AutoAlignError(f"{name}: it holds no {'readable ' if skipped else ''}triples")
    warn_of_skipped(skipped)


def warn_of_skipped(skipped: list[str]) -> None:
    if skipped:
        _log.warning("skipped %d unreadable line(s): %s", len(skipped), some_of(skipped, 10))


def as_quad(statement: Statement) -> Quad:
    subject, predicate, value, tag = statement
    return Quad(Triple(subject, predicate, value if tag is None else Literal(value, tag)))


def _read_files(
    path: Path, format: str | None, skipped: list[str] | None, converter: Callable[[int], Convert[Item]]
) -> Iterator[Item]:
    """The statements of a file, a folder or an archive. `converter` is given each file's number."""
    files = input_files(path, format)
    if path.is_dir() and (others := passed_over(path, files)):
        warn_of_unread(path, others)
    unpacked = (archived_files(file, format) if is_archive(file) else [(file, format)] for file in files)
    for number, (file, fallback) in enumerate(chain.from_iterable(unpacked)):
        yield from _read_file(
            file, syntax_of(file) or (fallback and named_syntax(fallback)), converter(number), skipped
        )


def _read_file(file: File, syntax: str | None, convert: Convert[Item], skipped: list[str] | None) -> Iterator[Item]:
    match syntax:
        case "nt" | "nq":
            return read_lines(file, convert, skipped)
        case "ttl" | "trig":
            return read_document(file, ox.RdfFormat.TURTLE if syntax == "ttl" else ox.RdfFormat.TRIG, convert)
        case "rdf":
            return read_owlxml(file, convert) if is_owlxml(file) else read_rdfxml(file, convert)
        case "jsonld":
            return read_jsonld(file, convert)
        case "ndjson":
            return read_jsonld_lines(file, convert, skipped)
        case "obo":
            return read_obo(file, convert)
        case None:
            raise AutoAlignError(f"{file}: its name does not tell the format; give --format {'|'.join(FORMATS)}")
    raise AutoAlignError(f"{file}: a table is not read together with RDF; give its own file")


def _from_rdflib(graph: Any) -> Iterator[Statement]:
    import rdflib

    def node(term: object) -> str:
        return f"_:{term}" if isinstance(term, rdflib.BNode) else str(term)

    for head, predicate, tail, *_ in graph.quads() if isinstance(graph, rdflib.ConjunctiveGraph) else graph:
        if isinstance(tail, rdflib.Literal):
            tag = "@" + tail.language.lower() if tail.language else str(tail.datatype or STRING)
            yield node(head), str(predicate), str(tail), tag
        else:
            yield node(head), str(predicate), node(tail), None
