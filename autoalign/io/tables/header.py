"""Finds the header among the first rows of a sheet or of separated text. A record must never be taken for it."""

import re
from collections import Counter
from collections.abc import Sequence

from autoalign.errors import AutoAlignError
from autoalign.io.tables.cells import NULL
from autoalign.io.tables.separated import Row

MOST_TITLE_ROWS = 30

_SAMPLED_ROWS = 200
_NEARLY_ALL = 0.9
_FIGURE = re.compile(r"[-+]?\d[\d.,:/ -]*")
_PERIOD = re.compile(r"(\d\d?[-/.]){0,2}(1[5-9]|20)\d\d([-/]\d\d){0,2}")  # a year, a month or a day
_NAME = re.compile(r"(\w+[ _])?name", re.IGNORECASE)
_COMMENT = re.compile(r"# (?!of )(?=\w)")


def find_header(rows: Sequence[Row], name: str, unit: str) -> tuple[int, list[str]]:
    """The header's position among the rows, none of which is empty, and its cells."""
    rows = rows[:_SAMPLED_ROWS]
    uses = Counter(column for _, cells in rows for column in _filled(cells))
    most = max(uses.values())
    usual = [column for column, count in uses.items() if count > most / 2]
    at = next((at for at, (_, cells) in enumerate(rows[:MOST_TITLE_ROWS]) if _spans(cells, usual)), 0)
    (number, cells), body = rows[at], [cells for _, cells in rows[at + 1 :]]
    if _has_names(cells, body):
        return at, _uncommented(cells)

    # The first row that spans the table may be a record under a header that is short or commented out.
    above = [before for before in range(at) if _may_be_header(rows[before], rows[at], at - before, len(usual))]
    value = _value_in(cells, body)
    if not above and value is None:
        return at, _uncommented(cells)
    if not above:
        raise AutoAlignError(
            f"{name}, {unit} {number}: expected the names of the columns, not {value!r}; "
            "add a header, or give --no-header FILE"
        )
    header = _uncommented(rows[above[0]][1])
    if _has_names(header, [cells, *body]) or (value is not None and not _value_in(header, body)):
        return above[0], header
    raise AutoAlignError(
        f"{name}: the header may be {unit} {rows[above[0]][0]} or {unit} {number}; "
        "name every column in the first, or delete it if it is a title"
    )


def _filled(cells: list[str]) -> list[int]:
    return [column for column, cell in enumerate(cells) if cell.strip()]


def _spans(cells: list[str], usual: list[int]) -> bool:
    """Whether the row fills most of the usual columns, up to the last."""
    filled = _filled(cells)
    is_remark = _COMMENT.match(cells[0]) or _is_caption(cells)
    return len(filled) > len(usual) / 2 and filled[-1] >= max(usual) and not is_remark


def _is_caption(cells: list[str]) -> bool:
    """Whether the row is a label and a figure, such as "Exported:" and a date."""
    return cells[0].endswith(":") and any(_FIGURE.fullmatch(cell.strip()) for cell in cells)


def _may_be_header(row: Row, below: Row, rows_apart: int, width: int) -> bool:
    """Whether the row is no title, which has one cell, or is prose split at commas, or is short and set off."""
    number, cells = row
    filled = [cells[column] for column in _filled(cells)]
    is_prose = len(filled) > 1 and all(cell.startswith(" ") for cell in filled[1:])
    is_set_off = below[0] - number > rows_apart and len(filled) < max(width - 1, 2)
    return len(filled) >= min(2, width - 1) and not (is_prose or is_set_off or _is_caption(cells))


def _uncommented(cells: list[str]) -> list[str]:
    return [cells[0][2:], *cells[1:]] if _COMMENT.match(cells[0]) else cells


def _has_names(cells: list[str], body: list[list[str]]) -> bool:
    """Whether the row says "id" or "name", has words over all columns of figures, or differs from the rest in case."""
    if cells[0].strip().lower() == "id" or any(_NAME.fullmatch(cell.strip()) for cell in cells):
        return True
    columns = [(cells[column].strip(), _values(body, column)) for column in _filled(cells)]
    over_figures = [cell for cell, values in columns if _nearly_all([bool(_FIGURE.fullmatch(v)) for v in values])]
    if over_figures:
        return not any(re.search(r"\d", cell) or NULL.fullmatch(cell) for cell in over_figures)
    in_other_case = sum(_nearly_all([_case(value) != _case(cell) for value in values]) for cell, values in columns)
    return in_other_case >= max(2, len(columns) * 2 / 3)


def _value_in(cells: list[str], body: list[list[str]]) -> str | None:
    """A cell that is a figure, and so no name. A year or a date does name a column of something else."""
    for column, cell in enumerate(map(str.strip, cells)):
        if _FIGURE.fullmatch(cell):
            is_over_periods = _nearly_all([bool(_PERIOD.fullmatch(value)) for value in _values(body, column)])
            if not _PERIOD.fullmatch(cell) or is_over_periods:
                return cell
    return None


def _values(body: list[list[str]], column: int) -> list[str]:
    cells = (cells[column].strip() for cells in body if column < len(cells))
    return [cell for cell in cells if cell and not NULL.fullmatch(cell)]


def _nearly_all(answers: list[bool]) -> bool:
    return sum(answers) > _NEARLY_ALL * len(answers)


def _case(text: str) -> tuple[bool, bool]:
    return text.islower(), text.isupper()
