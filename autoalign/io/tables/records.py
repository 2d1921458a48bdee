"""Tables whose cells have types: JSON records and data frames."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np

from autoalign.io.rdf.syntax import TOO_DEEP, fault
from autoalign.io.streams import File, open_text
from autoalign.io.tables.table import Column, Table, column_names

_SPACE = re.compile(r"\s*")


def read_json(path: File) -> Table:
    """A list of objects, an object that holds one such list, or one object a line."""
    try:
        with open_text(path) as stream:
            values = list(_json_values(stream.read()))
        records = _records_in(values[0]) if len(values) == 1 else values
        if not all(isinstance(record, dict) for record in records):
            raise fault(path, "this is plain JSON, but no list of records; expected one object for each row")
        return _table_of(str(path), records, "record")
    except json.JSONDecodeError as error:
        raise fault(path, f"not valid JSON: {error.msg}", error.lineno) from error
    except RecursionError as error:
        raise fault(path, TOO_DEEP) from error


def from_polars(frame: Any, name: str) -> Table:
    import polars as pl

    # Python's floats would add digits to these.
    frame = frame.lazy().with_columns(pl.col(pl.Float32).cast(pl.String).cast(pl.Float64)).collect()
    return _table_of(name, frame.iter_rows(named=True), "row", frame.columns)


def from_pandas(frame: Any, name: str) -> Table:
    if levels := [level for level in frame.index.names if level is not None and level not in frame.columns]:
        frame = frame.reset_index(levels)
    names = column_names(map(str, frame.columns))
    columns = (
        [None if is_missing else value for value, is_missing in zip(series.array, series.isna(), strict=True)]
        for _, series in frame.items()
    )
    return _table_of(name, (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)), "row", names)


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


def _table_of(name: str, records: Iterable[Mapping[str, Any]], unit: str, header: Iterable[str] = ()) -> Table:
    values: dict[str, list[tuple[int, Any]]] = defaultdict(list, {column: [] for column in header})
    places: list[str] = []
    for row, record in enumerate(records):
        places.append(f"{unit} {row + 1}")
        for key, member in record.items():
            for column, value in _leaves(key, member):
                values[column].append((row, value))
    return Table(name, {column: _as_text(cells) for column, cells in values.items()}, places)


def _leaves(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """An object within a record gives columns such as "address.city", and a list several values."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _leaves(f"{name}.{key}", member)
    elif isinstance(value, list | tuple | set | np.ndarray):
        for member in value:
            yield from _leaves(name, member)
    elif value is not None and not isinstance(value, bytes) and value == value:  # NaN differs from itself
        yield name, value


def _as_text(cells: list[tuple[int, Any]]) -> Column:
    """One missing value turns a frame's whole numbers into floats."""
    if all(isinstance(value, float | np.floating) and float(value).is_integer() for _, value in cells):
        return [(row, str(int(value))) for row, value in cells]
    return [(row, text) for row, value in cells if (text := _text(value)).strip()]


def _text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return value.isoformat() if isinstance(value, date) else str(value)
