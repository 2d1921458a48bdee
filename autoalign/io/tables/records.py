"""Reads tables whose cells are Python values: JSON records, lists of dicts and pandas frames."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl

from autoalign.core.strings import as_series
from autoalign.io.memory import check_table_size
from autoalign.io.rdf.syntax import TOO_DEEP, fault
from autoalign.io.streams import File, open_text
from autoalign.io.tables.table import Table, as_lists

_SPACE = re.compile(r"\s*")
_CHARACTERS_AT_ONCE = 1 << 24
_BYTES_PER_JSON_CHARACTER = 5  # once it is parsed into Python's objects
_COLLECTIONS = (list, tuple, set, np.ndarray)


def read_json(path: File) -> Table:
    """Reads a list of objects, an object that holds one such list, or one object a line."""
    try:
        values = list(_json_values(_whole_text(path)))
        records = _records_in(values[0]) if len(values) == 1 else values
        if not all(isinstance(record, dict) for record in records):
            raise fault(path, "this is plain JSON, but no list of records; expected one object for each row")
        return from_records(records, str(path))
    except json.JSONDecodeError as error:
        raise fault(path, f"not valid JSON: {error.msg}", error.lineno) from error
    except RecursionError as error:
        raise fault(path, TOO_DEEP) from error


def from_records(records: Sequence[Mapping[Any, Any]], name: str) -> Table:
    return Table.of_columns(name, list(_members(records, "", name)), len(records), "record")


def from_pandas(frame: Any, name: str) -> Table:
    """The frame as a table. Its index is a column, unless it has no name and only numbers the rows."""
    if levels := [level for level in frame.index.names if level is not None and level not in frame.columns]:
        frame = frame.reset_index(levels)
    has_labels = frame.index.names == [None] and frame.index.dtype.kind not in "iu"
    named = [("", frame.index)] * has_labels + list(frame.items())
    columns = [texts for column, series in named for texts in text_columns(str(column), _python_values(series))]
    table = Table.of_columns(name, columns, len(frame))
    return replace(table, index_column=table.columns[0]) if has_labels else table


def text_columns(name: str, values: Sequence[Any]) -> Iterator[pl.Series]:
    """The values as text. A dict gives columns such as "address.city", and a list several values."""
    kinds = set(map(type, values)) - {type(None)}
    if any(issubclass(kind, _COLLECTIONS) for kind in kinds):
        lists = [value if isinstance(value, _COLLECTIONS) else [value] for value in values]
        rows = pl.Series(np.repeat(np.arange(len(lists)), list(map(len, lists))))
        members = [member for several in lists for member in several]
        yield from (as_lists(texts, rows, len(lists)) for texts in text_columns(name, members))
    elif any(issubclass(kind, Mapping) for kind in kinds):
        others = [None if isinstance(value, Mapping) else value for value in values]
        if any(value is not None for value in others):
            yield from text_columns(name, others)
        yield from _members([value if isinstance(value, Mapping) else {} for value in values], name + ".", name)
    elif kinds == {bytes}:
        yield binary_as_text(pl.Series(name, values, pl.Binary))
    else:
        yield as_series(values if kinds <= {str} else _as_texts(values), name)


def cells_of_record(record: Mapping[Any, Any], prefix: str = "") -> list[tuple[str, str]]:
    """Each value of one record as text, with its column's name. It gives what `text_columns` would, but far sooner."""
    cells = []
    for key, value in record.items():
        if isinstance(value, Mapping):
            cells += cells_of_record(value, f"{prefix}{key}.")
        elif isinstance(value, _COLLECTIONS):
            cells += [cell for member in value for cell in cells_of_record({key: member}, prefix)]
        elif (text := _as_texts([value])[0]) is not None:
            cells.append((f"{prefix}{key}", text.strip()))
    return [(name.encode(errors="replace").decode(), text.encode(errors="replace").decode()) for name, text in cells]


def binary_as_text(column: pl.Series) -> pl.Series:
    """Text that was stored as bytes, else UUIDs, else hexadecimal digits."""
    with suppress(pl.exceptions.ComputeError):
        if not (texts := column.cast(pl.String)).str.contains(r"[\x00-\x08\x0e-\x1f]").any():
            return texts
    return column.bin.encode("hex").str.replace("^(.{8})(.{4})(.{4})(.{4})(.{12})$", "$1-$2-$3-$4-$5")


def _members(records: Sequence[Mapping[Any, Any]], prefix: str, name: str) -> Iterator[pl.Series]:
    keys = dict.fromkeys(key for record in records for key in record)
    check_table_size(name, len(records), len(keys))
    for key in keys:
        yield from text_columns(f"{prefix}{key}", [record.get(key) for record in records])


def _python_values(series: Any) -> list[Any]:
    # Python's floats would add digits to those of 32 bits.
    values = list(series.array) if series.dtype.kind == "f" else series.tolist()
    return [None if is_missing else value for value, is_missing in zip(values, series.isna().tolist(), strict=True)]


def _as_texts(values: Sequence[Any]) -> list[str | None]:
    values = [None if isinstance(value, float | np.floating) and np.isnan(value) else value for value in values]
    # One missing value turns a frame's whole numbers into floats.
    are_whole = all(value is None or (isinstance(value, float | np.floating) and value % 1 == 0) for value in values)
    return [None if value is None else _text(int(value) if are_whole else value) for value in values]


def _text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, bytes):
        return str(binary_as_text(pl.Series([value]))[0])
    return value.isoformat() if isinstance(value, date) else str(value)


def _whole_text(path: File) -> str:
    parts: list[str] = []
    with open_text(path) as stream:
        while part := stream.read(_CHARACTERS_AT_ONCE):
            check_table_size(str(path), text=len(parts) * _CHARACTERS_AT_ONCE * _BYTES_PER_JSON_CHARACTER)
            parts.append(part)
    return "".join(parts)


def _json_values(text: str) -> Iterator[Any]:
    decoder, at = json.JSONDecoder(parse_float=Decimal, parse_int=str), 0  # numbers keep their digits
    while (at := next(_SPACE.finditer(text, at)).end()) < len(text):
        value, at = decoder.raw_decode(text, at)
        yield value


def _records_in(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    members = value.values() if isinstance(value, dict) else ()
    lists = [member for member in members if isinstance(member, list) and member and isinstance(member[0], dict)]
    if len(lists) == 1:
        return lists[0]
    is_one_record = members and not any(isinstance(member, dict | list) for member in members)
    return [value if is_one_record else None]
