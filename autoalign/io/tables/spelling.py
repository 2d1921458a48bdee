"""Gives cells one spelling. "01/02/2024" and "1,234" mean what the rest of their column, or table, shows."""

import logging
import re
from collections.abc import Callable, Iterable

from autoalign.io.tables import dates, numbers
from autoalign.io.tables.table import Column, Table

_log = logging.getLogger("autoalign")

Readings = dict[str, str]  # a cell's canonical spelling under each convention that allows it

# "Null" and "Nan" are names.
NULL = re.compile(
    r"null|NULL|\(null\)|None|NONE|none|NaN|nan|NaT|NA|<NA>|\\N|[-–—?]+|(?i:#?n/a|n\.a\.?)"
    r"|#(NULL|VALUE|REF|NUM|DIV/0)!|#NAME\?"
)
_TWO_CAPITALS = re.compile("[A-Z]{2}")
_LEAST_SHARE = 0.5  # in a column that is mostly something else, what looks like a number or date is chance
_OF_NUMBERS = "may have a decimal comma or thousands; save the numbers with no separator of thousands"
_OF_DATES = "does not tell its day, month and century; save the dates as YYYY-MM-DD"


def respelled(table: Table) -> dict[str, Column]:
    """The columns, with no null cells, and with numbers and dates as XML Schema writes them."""
    columns = {name: _without_nulls(column) for name, column in table.columns.items()}
    columns |= _in_one_spelling(table, columns, numbers.readings, _OF_NUMBERS)
    return columns | _in_one_spelling(table, columns, dates.readings, _OF_DATES)


def _without_nulls(column: Column) -> Column:
    cells = [(row, text.strip()) for row, text in column]
    filled = [(row, text) for row, text in cells if not NULL.fullmatch(text)]
    # Among codes of countries or continents, NA is one.
    if filled and all(_TWO_CAPITALS.fullmatch(text) for _, text in filled):
        return [(row, text) for row, text in cells if _TWO_CAPITALS.fullmatch(text)]
    return filled


def _in_one_spelling(
    table: Table, columns: dict[str, Column], read: Callable[[str], Readings], doubt: str
) -> dict[str, Column]:
    """Those of the columns that `read` mostly understands."""
    understood = {}
    for name, column in columns.items():
        readings = {text: read(text) for text in {text for _, text in column}}
        if sum(bool(readings[text]) for _, text in column) > _LEAST_SHARE * len(column):
            understood[name] = readings
    proven = {name: _proven(readings.values()) for name, readings in understood.items()}
    of_table = set() if table.is_typed else set().union(*proven.values())

    respelled = {}
    for name, readings in understood.items():
        spellings = {text: _chosen(text, found, proven[name] or of_table) for text, found in readings.items()}
        respelled[name] = [(row, spellings[text] or text) for row, text in columns[name]]
        if unsure := next(((row, text) for row, text in columns[name] if not spellings[text]), None):
            message = "%s, %s: %r in the column %r is compared as text, since it %s"
            _log.warning(message, table.name, table.places[unsure[0]], unsure[1], name, doubt)
    return respelled


def _proven(cells: Iterable[Readings]) -> set[str]:
    """The conventions that some cell cannot do without."""
    return {convention for readings in cells if len(readings) == 1 for convention in readings}


def _chosen(text: str, readings: Readings, conventions: set[str]) -> str:
    """Empty where the meaning is in doubt."""
    spellings = {readings[convention] for convention in conventions & readings.keys()} or set(readings.values())
    if len(spellings) == 1:
        return spellings.pop()
    return text if not spellings or text in spellings else ""
