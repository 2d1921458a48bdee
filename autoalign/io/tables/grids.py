"""Finds the table in the rows of a sheet, below any title."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from autoalign.errors import AutoAlignError
from autoalign.io.tables.table import Table, column_names

Grid = list[tuple[int, list[str]]]  # each row with its number

_log = logging.getLogger("autoalign")

_MOST_TITLE_ROWS = 30
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)
_FIGURE = re.compile(r"(?!\d{4}$)[-+]?\d[\d.,:/ -]*")  # a year may well head a column


def table_in(grid: Grid, name: str, is_workbook: bool) -> Table:
    rows = [(number, cells) for number, cells in grid if any(map(str.strip, cells))]
    if not rows:
        raise AutoAlignError(f"{name}: it holds no rows")
    unit, at = "row" if is_workbook else "line", _header_position([cells for _, cells in rows[:1000]])
    first, header = rows[at]
    if figure := _figure_in(header):
        raise AutoAlignError(f"{name}, {unit} {first}: expected the names of the columns, not {figure!r}; add a header")
    body = [(number, cells) for number, cells in rows[at + 1 :] if cells != header]
    if body and _is_total(body[-1][1], header):
        _log.warning("%s, %s %d: left out this row of totals", name, unit, body.pop()[0])
    names = column_names(header)
    table = Table(name, {column: [] for column in names}, [f"{unit} {number}" for number, _ in body], is_workbook)
    for row, (_, cells) in enumerate(body):
        if any(map(str.strip, cells[len(names) :])):
            raise table.fault("it has more cells than the header; put quotes round a cell with a separator in it", row)
        for column, cell in zip(table.columns.values(), cells, strict=False):
            if cell.strip():
                column.append((row, cell))
    for column_name, cell in zip(names, header, strict=True):
        if _is_padding_or_index(cell, [text for _, text in table.columns[column_name]], column_name == names[0]):
            del table.columns[column_name]
    return table


def tables_in(rows: Iterator[tuple[int, list[str]]], name: str, size: int) -> Iterator[Table]:
    """A long file of text as tables of about `size` rows."""
    filled = (row for row in rows if any(map(str.strip, row[1])))
    first = list(islice(filled, size))
    yield table_in(first, name, is_workbook=False)
    heading = first[: _header_position([cells for _, cells in first[:1000]]) + 1]
    while batch := list(islice(filled, size)):
        yield table_in(heading + batch, name, is_workbook=False)


def _header_position(rows: list[list[str]]) -> int:
    """A title fills few cells, or stops short of the last column that most rows fill."""
    filled = [[column for column, cell in enumerate(cells) if cell.strip()] for cells in rows]
    uses = Counter(column for columns in filled for column in columns)
    usual = [column for column, count in uses.items() if count > max(uses.values()) / 2]
    wide = [at for at, cells in enumerate(rows[:_MOST_TITLE_ROWS]) if len(filled[at]) > len(usual) / 2]
    wide = [at for at in wide if not _is_remark(rows[at])]
    first = next((at for at in wide if filled[at][-1] >= max(usual)), 0)
    # Where that row holds data, the header above it leaves its last column unnamed.
    return first - 1 if _figure_in(rows[first]) and first - 1 in wide else first


def _is_remark(cells: list[str]) -> bool:
    """Such as "# Customers, all regions", or "Exported:" and a date."""
    return bool(re.match(r"# \w", cells[0]) and not cells[0].startswith("# of ")) or (
        cells[0].endswith(":") and _figure_in(cells) is not None
    )


def _is_total(cells: list[str], header: list[str]) -> bool:
    """The word and some figures. A row that is filled throughout may be a firm of that name."""
    first, *others = filled = [cell.strip() for cell in cells if cell.strip()]
    is_sparse = len(filled) < sum(bool(cell.strip()) for cell in header)
    return bool(_TOTAL.fullmatch(first) and others) and is_sparse and not any(map(str.isalpha, "".join(others)))


def _figure_in(cells: list[str]) -> str | None:
    return next((cell for cell in cells if _FIGURE.fullmatch(cell.strip())), None)


def _is_padding_or_index(heading: str, cells: list[str], is_first: bool) -> bool:
    """Data frames save their row numbers in a first column with no name."""
    if heading.strip() not in ("", "Unnamed: 0"):
        return False
    return not cells or (is_first and all(map(str.isdigit, cells)))
