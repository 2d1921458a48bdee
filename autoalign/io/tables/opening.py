"""Reads tables of whichever format: one, or the related ones of a folder, an archive, a workbook or a database."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any

import polars as pl

from autoalign.errors import AutoAlignError, some_of
from autoalign.io.archives import is_archive, members
from autoalign.io.inputs import input_files, is_frame, is_records, passed_over, table_format
from autoalign.io.streams import File, Member, unpacked_name
from autoalign.io.tables.database import Database
from autoalign.io.tables.frames import from_polars, parquet_parts, read_parquet
from autoalign.io.tables.grids import table_in, tables_in
from autoalign.io.tables.ids import RowIds
from autoalign.io.tables.records import from_pandas, from_records, read_json
from autoalign.io.tables.separated import Row, SeparatedFile
from autoalign.io.tables.sqlite import read_sqlite
from autoalign.io.tables.table import Table
from autoalign.io.tables.workbooks import Workbook
from autoalign.settings import Settings

_log = logging.getLogger("autoalign")

_MOST_LINES_OF_COVER = 5  # a longer sheet of one column may be a list of names


def open_tables(given: Any, settings: Settings) -> Database:
    """Reads an input that `holds_tables`."""
    if is_frame(given) or is_records(given):
        table = table_of(given)
        return Database.of(table.name, {"": table}, settings)
    path = Path(given)
    if path.is_dir():
        files = input_files(path, settings.format)
        if others := passed_over(path, files):
            _log.warning("%s: did not read what is not named as a table: %s", path, some_of(others))
        tables = _of_files(((file.relative_to(path), file) for file in files), settings)
    elif is_archive(path):
        packed = ((member.path, member) for member in members(path) if table_format(member, settings.format))
        tables = _of_files(packed, settings)
    else:
        tables = _of_file(path, settings)
    chosen = {name: tables[name] for name in _chosen(path, list(tables), settings)}
    return Database.of(str(path), chosen, settings)


def table_of(given: Any) -> Table:
    """The table of a data frame or a list of dicts."""
    if is_records(given):
        return from_records(given, "the list of records")
    return (from_polars if isinstance(given, pl.DataFrame | pl.LazyFrame) else from_pandas)(given, "the data frame")


def table_parts(path: Path, settings: Settings, size: int) -> Iterator[Database]:
    """Separated text or Parquet in parts of at most `size` rows, for a table that does not fit in memory."""
    if table_format(path, settings.format) == "csv":
        parts = tables_in(SeparatedFile(path, settings.encoding), str(path), size, _has_header(path, settings))
    else:
        parts = parquet_parts(path, size)
    ids = RowIds(settings)
    return (Database(str(path), {"": ids.keyed(table)}) for table in parts if table.height)


def _of_files(files: Iterable[tuple[PurePath, File]], settings: Settings) -> dict[str, Table]:
    """The files' tables, each named after its file, and after its sheet if the file has several."""
    tables: dict[str, Table] = {}
    for relative, file in files:
        found = _of_file(file, settings)
        stem = relative.with_name(relative.name[: len(unpacked_name(file).stem)]).as_posix()
        for sheet, table in found.items():
            name = stem if len(found) == 1 else f"{stem}/{sheet}"
            if tables.setdefault(name, table) is not table:
                raise AutoAlignError(f"{tables[name].name} and {file} are both the table {name}; move one away")
    return tables


def _of_file(file: File, settings: Settings) -> dict[str, Table]:
    match table_format(file, settings.format):
        case "xlsx":
            return _of_workbook(Workbook(file), settings)
        case "sqlite":
            return read_sqlite(file, settings.sheet)
        case "parquet":
            return {"": read_parquet(file)}
        case "records":
            return {"": read_json(file)}
    return {"": table_in(SeparatedFile(file, settings.encoding), str(file), _has_header(file, settings))}


def _of_workbook(book: Workbook, settings: Settings) -> dict[str, Table]:
    """The sheets that were named; else those that ids relate; else the first that holds more than a title."""

    def table(sheet: str, rows: list[Row]) -> Table:
        name = f"{book.path}, sheet {sheet}" if len(book.sheets) > 1 else str(book.path)
        return table_in(rows, name, _has_header(book.path, settings), is_workbook=True)

    if named := [sheet for sheet in book.sheets if sheet in settings.sheet]:
        return {sheet: table(sheet, book.rows(sheet)) for sheet in named}
    filled = {sheet: rows for sheet in book.visible_sheets if (rows := book.rows(sheet))}
    if not filled:
        raise AutoAlignError(f"{book.path}: it holds no rows")
    first, *others = sorted(_chosen(book.path, list(filled), settings), key=lambda sheet: _is_cover(filled[sheet]))
    tables = {first: table(first, filled[first])}
    for sheet in others:
        with suppress(AutoAlignError):  # it may hold notes or a report
            tables[sheet] = table(sheet, filled[sheet])
    read = _related(tables, settings) or [first]
    if unread := [sheet for sheet in filled if sheet not in read]:
        _log.warning("%s: read the sheet %s, and not %s; --sheet chooses", book.path, some_of(read), some_of(unread))
    return {sheet: tables[sheet] for sheet in read}


def _is_cover(rows: list[Row]) -> bool:
    return len(rows) <= _MOST_LINES_OF_COVER and all(sum(map(bool, cells)) == 1 for _, cells in rows)


def _related(tables: dict[str, Table], settings: Settings) -> list[str]:
    """The tables that refer to another's ids, or whose ids another refers to."""
    with suppress(AutoAlignError):
        if len(tables) > 1:
            database = Database.of("", tables, settings)
            keys = [key for key in database.keys if key.parent_column == database.tables[key.parent].id_column]
            ends = {end for key in keys if key.table != key.parent for end in (key.table, key.parent)}
            return [name for name in tables if name in ends]
    return []


def _chosen(path: File, names: Sequence[str], settings: Settings) -> Sequence[str]:
    """The tables that --sheet names. An input with only one needs no name."""
    if not settings.sheet or len(names) == 1:
        return names
    if chosen := [name for name in names if name in settings.sheet]:
        return chosen
    raise AutoAlignError(f"{path}: --sheet names none of its tables: {some_of(names, 20)}")


def _has_header(file: File, settings: Settings) -> bool:
    """Whether --no-header names neither the file nor an archive or a folder that holds it."""
    if isinstance(file, Member):
        return _has_header(file.archive, settings)
    return not any(file.resolve().is_relative_to(Path(given).resolve()) for given in settings.no_header)
