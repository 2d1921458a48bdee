"""Reads a table of whichever kind."""

import os
import sys
from pathlib import Path

from autoalign.reading.inputs import table_format
from autoalign.reading.tables.binary import read_parquet, read_workbook
from autoalign.reading.tables.grids import table_in
from autoalign.reading.tables.records import from_pandas, from_polars, read_json
from autoalign.reading.tables.separated import read_separated
from autoalign.reading.tables.table import Table


def is_frame(given: object) -> bool:
    return _is_instance(given, "pandas", "DataFrame") or _is_polars(given)


def open_table(given: object, format: str | None = None) -> Table | None:
    """None if the input is no table."""
    if is_frame(given):
        return (from_polars if _is_polars(given) else from_pandas)(given, "the data frame")
    if not isinstance(given, str | os.PathLike):
        return None
    path = Path(given)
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
