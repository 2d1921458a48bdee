"""Reads the inputs into chunks of statements, in the shared folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from autoalign.core.graph import DERIVED_ID_PREFIX, Graph, Statement
from autoalign.core.vocabulary import STRING
from autoalign.distributed.workers import run
from autoalign.entities.hints import check_fields, check_id_columns
from autoalign.errors import AutoAlignError, some_of
from autoalign.io.archives import is_archive
from autoalign.io.graphs import read_statements, warn_of_skipped
from autoalign.io.inputs import input_files, named_syntax, passed_over, syntax_of, table_format, warn_of_unread
from autoalign.io.rdf.benchmark_folders import benchmark_side
from autoalign.io.tables.opening import table_parts
from autoalign.settings import Settings

COLUMNS = ("subject", "predicate", "value", "tag")  # those of a `Statement`
STATEMENTS_IN_A_CHUNK, ROWS_IN_A_CHUNK = 250_000, 25_000


@dataclass(frozen=True)
class Chunk:
    """A file of some of one input's statements."""

    path: Path
    side: int  # the position of its input: 0 for the source, 1 for the target
    is_table: bool
    id_column: str | None
    has_derived_ids: bool
    columns: Sequence[str]
    predicates: list[str]
    statements: int
    bytes: int

    def read(self) -> pl.DataFrame:
        return pl.read_ipc(self.path.read_bytes())

    def outline(self, ids: Sequence[str] = ()) -> Graph:
        """A graph with no triples, for the checks that need only its kind, its predicates and some of its ids."""
        nodes, no_rows = [DERIVED_ID_PREFIX] if self.has_derived_ids else sorted(ids), np.zeros((0, 3), np.int32)
        graph = Graph(nodes, len(nodes), self.predicates, [], [], no_rows, no_rows)
        return replace(graph, opaque_ids=self.is_table, id_column=self.id_column)


def readable_files(path: Path, format: str | None) -> list[Path]:
    """Refuses what cannot be read a piece at a time."""
    files = input_files(path, format)
    for file in files:
        syntax = table_format(file, format) or syntax_of(file) or (format and named_syntax(format))
        if syntax not in ("nt", "nq", "csv", "parquet") or is_archive(file) or benchmark_side(path, 1):
            raise AutoAlignError(f"{file}: --engine ray reads only N-Triples, N-Quads, CSV and Parquet; convert it")
        if path.is_dir() and table_format(file, format):
            raise AutoAlignError(f"{file}: a table is not read as part of a folder; give its own file")
    if path.is_dir() and (others := passed_over(path, files)):
        warn_of_unread(path, others)
    return [file.absolute() for file in files]


def read_chunks(files: Sequence[list[Path]], settings: Settings, folder: Path) -> list[Chunk]:
    """`files` are those of each input. One task reads each."""
    jobs = enumerate((side, file) for side, of_input in enumerate(files) for file in of_input)
    chunks = [chunk for of_file in run("Reading", _read_file, jobs, settings, folder) for chunk in of_file]
    for side in range(len(files)):
        if not any(chunk.side == side for chunk in chunks):
            raise AutoAlignError(f"{some_of(list(map(str, files[side])))}: it holds no readable triples")
    _check_hints(chunks, settings)
    return chunks


def _check_hints(chunks: list[Chunk], settings: Settings) -> None:
    """Against the whole inputs, since a shard may lack any predicate."""
    outlines = [chunk.outline() for chunk in chunks]
    check_id_columns(settings.id_column, [chunk.id_column for chunk in chunks], settings.compare_ids)
    check_fields("--type-predicate", settings.type_predicates, outlines)
    check_fields("--name", settings.name, outlines)
    check_fields("--ignore", settings.ignore, outlines)


def _read_file(job: tuple[int, tuple[int, Path]], settings: Settings, folder: Path) -> list[Chunk]:
    number, (side, file) = job
    is_table = bool(table_format(file, settings.format))
    chunks: list[Chunk] = []
    for rows, table in _of_table(file, settings) if is_table else _of_rdf(file, number, settings):
        path, predicates = folder / f"{number}-{len(chunks)}", rows["predicate"].drop_nulls().unique().to_list()
        rows.write_ipc(path, compression="lz4")
        layout = (table.id_column, table.has_derived_ids, table.columns) if table is not None else (None, False, ())
        chunks.append(Chunk(path, side, is_table, *layout, predicates, len(rows), int(rows.estimated_size())))
    return chunks


def _of_rdf(file: Path, number: int, settings: Settings) -> Iterator[tuple[pl.DataFrame, None]]:
    skipped: list[str] = []
    statements = read_statements(file, format=settings.format, skipped=skipped if settings.skip_bad_lines else None)
    subject, value = (pl.col(name).str.replace("^_:", f"_:{number}.") for name in ("subject", "value"))
    while batch := list(islice(statements, STATEMENTS_IN_A_CHUNK)):
        yield _frame(batch).with_columns(subject, pl.when(pl.col("tag").is_null()).then(value).otherwise("value")), None
    warn_of_skipped(skipped)


def _of_table(file: Path, settings: Settings) -> Iterator[tuple[pl.DataFrame, Graph]]:
    for part in table_parts(file, settings, ROWS_IN_A_CHUNK):
        graph = part.graph(settings.compare_ids)
        rows, ids = _frame(list(graph.statements())), pl.DataFrame({"subject": graph.nodes})
        # A row with no values is still listed among the clusters. It gets a statement with no predicate.
        empty = ids.join(rows, on="subject", how="anti").with_columns(value=pl.lit(""), tag=pl.lit(STRING))
        yield pl.concat([rows, empty], how="diagonal"), graph


def _frame(statements: list[Statement]) -> pl.DataFrame:
    return pl.DataFrame(list(zip(*statements, strict=True)) or None, dict.fromkeys(COLUMNS, pl.String), orient="col")
