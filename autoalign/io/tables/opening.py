"""Reads a table of whichever kind."""

import os
import sys
from pathlib import Path

from autoalign.errors import AutoAlignError, some_of
from autoalign.io.archives import is_archive, members
from autoalign.io.inputs import is_rdf, table_format
from autoalign.io.rdf.benchmark_folders import benchmark_side
from autoalign.io.streams import File
from autoalign.io.tables.binary import read_parquet, read_workbook
from autoalign.io.tables.grids import table_in
from autoalign.io.tables.records import from_pandas, from_polars, read_json
from autoalign.io.tables.separated import read_separated
from autoalign.io.tables.table import Table


def is_frame(given: object) -> bool:
    return _is_instance(given, "pandas", "DataFrame") or _is_polars(given)


def open_table(given: object, format: str | None = None) -> Table | None:
    """None if the input is no table."""
    if is_frame(given):
        return (from_polars if _is_polars(given) else from_pandas)(given, "the data frame")
    if not isinstance(given, str | os.PathLike):
        return None
    path = Path(given)
    if path.is_dir() or benchmark_side(path, 1):
        return None
    return _archived_table(path, format) if is_archive(path) else _read(path, format)


def _archived_table(archive: Path, format: str | None) -> Table | None:
    """An archive with no RDF in it may hold one table."""
    tables = []
    for member in members(archive):
        if table_format(member, format):
            tables.append(str(member.path))
        elif is_rdf(member, format):
            return None
    if len(tables) > 1:
        raise AutoAlignError(f"{archive}: it holds several tables ({some_of(tables)}); unpack the one to link")
    for member in members(archive) if tables else ():
        if str(member.path) in tables:
            return _read(member, format)
    return None


def _read(path: File, format: str | None) -> Table | None:
    match table_format(path, format):
        case "csv":
            return table_in(read_separated(path), str(path), is_workbook=False)
        case "xlsx":
            return table_in(read_workbook(path), str(path), is_workbook=True)
        case "parquet":
            return read_parquet(path)
        case "records":
            return read_json(path)
    return None


def _is_polars(given: object) -> bool:
    return _is_instance(given, "polars", "DataFrame") or _is_instance(given, "polars", "LazyFrame")


def _is_instance(given: object, module: str, name: str) -> bool:
    """Whoever has a frame has imported its library."""
    return module in sys.modules and isinstance(given, getattr(sys.modules[module], name))
