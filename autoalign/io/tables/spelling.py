"""Cells that only say that they are empty."""

import re

from autoalign.io.tables.table import Column

# "Null" and "Nan" are names.
NULL = re.compile(
    r"null|NULL|\(null\)|None|NONE|none|NaN|nan|NaT|NA|<NA>|\\N|[-–—?]+|(?i:#?n/a|n\.a\.?)"
    r"|#(NULL|VALUE|REF|NUM|DIV/0)!|#NAME\?"
)
_TWO_CAPITALS = re.compile("[A-Z]{2}")


def without_nulls(column: Column) -> Column:
    cells = [(row, text.strip()) for row, text in column]
    filled = [(row, text) for row, text in cells if not NULL.fullmatch(text)]
    # Among codes of countries or continents, NA is one.
    if filled and all(_TWO_CAPITALS.fullmatch(text) for _, text in filled):
        return [(row, text) for row, text in cells if _TWO_CAPITALS.fullmatch(text)]
    return filled
