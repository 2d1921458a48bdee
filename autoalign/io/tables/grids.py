"""Makes a table of the rows of a sheet or of separated text, less titles, totals and row numbers."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, pairwise

import polars as pl

from autoalign.errors import AutoAlignError, some_of
from autoalign.io.memory import check_table_size
from autoalign.io.tables.cells import ESCAPED_FORMULA, KEPT_AS_TEXT
from autoalign.io.tables.header import find_header
from autoalign.io.tables.separated import Row
from autoalign.io.tables.table import Table, blanks_as_null, column_names

_log = logging.getLogger("autoalign")

_ROWS_IN_A_BATCH = 5_000
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)
_UNNAMED = ("", "Unnamed: 0")  # what pandas calls a column of row labels, when it writes it and when it reads it back


def table_in(rows: Iterable[Row], name: str, has_header: bool = True, is_workbook: bool = False) -> Table:
    parts, height, text = [], 0, 0
    for part in tables_in(rows, name, _ROWS_IN_A_BATCH, has_header, is_workbook):
        parts.append(part)
        height, text = height + part.height, text + int(part.frame.estimated_size())
        check_table_size(name, height, part.frame.width, text)
    frame = pl.concat([part.frame for part in parts], how="diagonal", rechunk=True)
    table = replace(parts[0], frame=frame, positions=pl.concat([part.positions for part in parts]))
    is_padding = [re.fullmatch(r"column \d+", column.name) and column.null_count() == height for column in frame]
    return table.without(column for column, drop in zip(frame.columns, is_padding, strict=True) if drop)


def tables_in(
    rows: Iterable[Row], name: str, size: int, has_header: bool = True, is_workbook: bool = False
) -> Iterator[Table]:
    """The table in parts of at most `size` rows."""
    filled = (row for row in rows if any(map(str.strip, row[1])))
    if not (first := list(islice(filled, size))):
        raise AutoAlignError(f"{name}: it holds no rows")
    unit = "row" if is_workbook else "line"
    at, header = find_header(first, name, unit) if has_header else (-1, [""] * max(len(cells) for _, cells in first))
    repeated = first[at][1] if has_header else None
    batches = chain([first[at + 1 :]], iter(lambda: list(islice(filled, size)), []), [[]])

    has_index = has_header and header[0].strip() in _UNNAMED
    index_is_ids = None
    for batch, following in pairwise(batches):
        body = [row for row in batch if row[1] != repeated]
        if body and not following and _is_total(body[-1][1], header):
            _log.warning("%s, %s %d: left out this row of totals", name, unit, body.pop()[0])
        if is_workbook:
            body = _without_notes(body, len(header), name)
        table = _table(name, header, body, unit, is_workbook)
        if has_index:
            index = table.frame.to_series(0)
            index_is_ids = not _are_row_numbers(index) if index_is_ids is None else index_is_ids
            table = replace(table, index_column=index.name) if index_is_ids else table.without([index.name])
        yield table


def _table(name: str, header: list[str], body: list[Row], unit: str, is_workbook: bool) -> Table:
    long_rows = [(number, cells) for number, cells in body if len(cells) > len(header)]
    overfull = [number for number, cells in long_rows if any(map(str.strip, cells[len(header) :]))]
    if overfull and not is_workbook:
        raise AutoAlignError(
            f"{name}, line {overfull[0]}: it has more cells than the header's {len(header)}; "
            "name every column, and put quotes round a cell with a separator in it"
        )
    width = max(len(cells) for _, cells in long_rows) if overfull else len(header)
    check_table_size(name, len(body), width)
    rows = (cells if len(cells) == width else _padded(cells, width) for _, cells in body)
    texts = _unescaped(pl.Series(list(chain.from_iterable(rows)), dtype=pl.String))
    columns = (
        texts.gather_every(width, at).alias(title) for at, title in enumerate(column_names(_padded(header, width)))
    )
    frame = pl.DataFrame([column for at, column in enumerate(columns) if at < len(header) or column.count()])
    return Table(name, frame, pl.Series([number for number, _ in body], dtype=pl.Int64), unit)


def _padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


def _unescaped(texts: pl.Series) -> pl.Series:
    if texts.str.starts_with("'").any() or texts.str.starts_with("=").any():
        texts = texts.str.replace(f"^{KEPT_AS_TEXT.pattern}$", "$1").str.replace(f"^{ESCAPED_FORMULA.pattern}", "$1")
    return blanks_as_null(texts)


def _without_notes(body: list[Row], width: int, name: str) -> list[Row]:
    """Leaves out the rows of a sheet that have something only to the right of the table."""
    if notes := [str(number) for number, cells in body if not any(map(str.strip, cells[:width]))]:
        _log.warning("%s, row %s: left out the cells beside the table", name, some_of(notes))
        return [(number, cells) for number, cells in body if any(map(str.strip, cells[:width]))]
    return body


def _is_total(cells: list[str], header: list[str]) -> bool:
    """Whether the row is "Total" and some figures. One that is filled throughout may be a firm of that name."""
    first, *others = filled = [cell.strip() for cell in cells if cell.strip()]
    is_sparse = len(filled) < sum(bool(cell.strip()) for cell in header)
    return bool(_TOTAL.fullmatch(first) and others) and is_sparse and not any(map(str.isalpha, "".join(others)))


def _are_row_numbers(labels: pl.Series) -> bool:
    """Whether the labels only count rows: from 0 as in pandas, where they outlast sorting, or from 1 as in R."""
    labels = labels.drop_nulls().str.strip_chars()
    if not labels.str.contains(r"^(0|[1-9][0-9]{0,17})$").all():
        return False
    numbers = labels.cast(pl.Int64)
    return bool((numbers == 0).any() or (numbers <= len(numbers)).all())
