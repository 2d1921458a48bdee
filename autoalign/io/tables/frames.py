"""Reads Polars frames and Parquet files, a whole column at a time."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import polars as pl

from autoalign.io.memory import check_table_size
from autoalign.io.rdf.syntax import fault
from autoalign.io.streams import File, open_bytes
from autoalign.io.tables.records import binary_as_text, text_columns
from autoalign.io.tables.table import Table, as_lists

_UNNAMED_INDEX = "__index_level_0__"  # pandas' name for it in Parquet
_OFFSET = re.compile(r"([+-])(\d\d):(\d\d)")
_DATE_AND_TIME = "%Y-%m-%dT%H:%M:%S%.f"


def from_polars(frame: pl.DataFrame | pl.LazyFrame, name: str) -> Table:
    frame = frame.lazy().collect()
    # Parquet stores a repeated text once, so its size on disk says nothing of this.
    text = sum(int(column.cast(pl.Binary).bin.size().cast(pl.Int64).sum()) for column in frame if _is_bytes(column))
    check_table_size(name, frame.height, frame.width, text)
    return Table.of_columns(name, [texts for column in frame for texts in _as_text(column)], frame.height)


def read_parquet(path: File) -> Table:
    with open_bytes(path) as stream:
        data = stream.read()
    with _reading_parquet(path):
        rows = _scan(data)
        check_table_size(str(path), rows.select(pl.len()).collect().item(), len(rows.collect_schema()))
        return _from_parquet(rows, path)


def parquet_parts(path: Path, size: int) -> Iterator[Table]:
    """An unpacked file in parts of at most `size` rows."""
    with _reading_parquet(path):
        rows = _scan(path)
        for start in range(0, max(rows.select(pl.len()).collect().item(), 1), size):
            table = _from_parquet(rows.slice(start, size), path)
            yield replace(table, positions=table.positions + start)


def parquet_cells(path: Path) -> int:
    with _reading_parquet(path):
        rows = _scan(path)
        return int(rows.select(pl.len()).collect().item() * len(rows.collect_schema()))


@contextmanager
def _reading_parquet(path: File) -> Iterator[None]:
    # Arrow allows a time zone such as +05:30, on which Polars panics unless it is told this.
    os.environ.setdefault("POLARS_IGNORE_TIMEZONE_PARSE_ERROR", "1")
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, ValueError) as error:
        raise fault(path, f"not a whole Parquet file ({error})") from error


def _scan(source: Path | bytes) -> pl.LazyFrame:
    """A lazy frame of the file, with the range index that pandas stores in the metadata as a column."""
    rows = pl.scan_parquet(source, glob=False)
    for index in json.loads(pl.read_parquet_metadata(source).get("pandas", "{}")).get("index_columns", []):
        if isinstance(index, dict) and index["name"] is not None and str(index["name"]) not in rows.collect_schema():
            name = str(index["name"])
            rows = rows.with_row_index(name).with_columns(pl.nth(0).cast(pl.Int64) * index["step"] + index["start"])
    return rows


def _from_parquet(rows: pl.LazyFrame, path: File) -> Table:
    index = rows.collect_schema().get(_UNNAMED_INDEX)
    if index is None or index.is_integer():  # unnamed numbers only count the rows
        return from_polars(rows.drop(_UNNAMED_INDEX, strict=False), str(path))
    table = from_polars(rows.select(pl.col(_UNNAMED_INDEX).alias(" "), pl.exclude(_UNNAMED_INDEX)), str(path))
    return replace(table, index_column=table.columns[0])


def _is_bytes(column: pl.Series) -> bool:
    return column.dtype in (pl.String, pl.Binary)


def _as_text(column: pl.Series) -> Iterator[pl.Series]:
    """The column as text. A struct gives columns such as "address.city", and a list several values."""
    kind = column.dtype
    if isinstance(kind, pl.BaseExtension):
        yield from _as_text(column.ext.storage())
    elif kind == pl.Struct:
        for member in column.struct.unnest():
            yield from _as_text(member.alias(f"{column.name}.{member.name}"))
    elif kind in (pl.List, pl.Array):
        rows, members = column.to_frame("member").with_row_index().explode("member")
        yield from (as_lists(texts, rows, len(column)) for texts in _as_text(members.alias(column.name)))
    elif kind == pl.Object:
        yield from text_columns(column.name, column.to_list())
    else:
        yield _scalars_as_text(column)


def _scalars_as_text(column: pl.Series) -> pl.Series:
    kind = column.dtype
    if kind == pl.Binary:
        return binary_as_text(column)
    if kind.is_float():
        column = column.fill_nan(None)
        # One missing value turns a frame's whole numbers into floats.
        are_whole = ((column == column.floor()) & (column.abs() < 2.0**63)).all()
        return (column.cast(pl.Int64) if are_whole else column).cast(pl.String)
    if isinstance(kind, pl.Datetime):
        if offset := _OFFSET.fullmatch(kind.time_zone or ""):
            in_utc = column.to_physical().cast(pl.Datetime(kind.time_unit))
            local = in_utc.dt.offset_by(f"{offset[1].strip('+')}{int(offset[2])}h{int(offset[3])}m")
            return local.dt.to_string(_DATE_AND_TIME) + offset[0]
        return column.dt.to_string(_DATE_AND_TIME + ("%:z" if kind.time_zone else ""))
    return column.dt.to_string("iso") if kind in (pl.Time, pl.Duration) else column.cast(pl.String)
