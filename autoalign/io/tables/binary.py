"""Parquet files and workbooks."""

import logging

from autoalign.errors import some_of
from autoalign.io.rdf.syntax import fault
from autoalign.io.streams import File, open_bytes
from autoalign.io.tables.grids import Grid
from autoalign.io.tables.records import from_polars
from autoalign.io.tables.table import Table

_log = logging.getLogger("autoalign")


def read_parquet(path: File) -> Table:
    import polars as pl

    with open_bytes(path) as stream:
        data = stream.read()
    try:
        frame = pl.read_parquet(data)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise fault(path, f"not a whole Parquet file ({error})") from error
    return from_polars(frame.drop("__index_level_0__", strict=False), str(path))  # the row numbers of pandas


def read_workbook(path: File) -> Grid:
    """The first visible sheet that holds anything."""
    import fastexcel

    with open_bytes(path) as stream:
        data = stream.read()
    try:
        book = fastexcel.read_excel(data)
        sheets = [book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in book.sheet_names]
        sheets = [sheet for sheet in sheets if sheet.visible == "visible" and sheet.width]
        rows = sheets[0].to_polars().rows() if sheets else []
    except fastexcel.FastExcelError as error:
        raise fault(path, f"not a readable workbook ({str(error).splitlines()[0]})") from error
    if others := [sheet.name for sheet in sheets[1:]]:
        _log.warning("%s: read the sheet %s, and not %s", path, sheets[0].name, some_of(others))
    return [(number, [cell or "" for cell in cells]) for number, cells in enumerate(rows, 1)]
