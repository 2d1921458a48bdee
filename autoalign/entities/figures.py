"""Numbers, quantities and dates as intervals on a line."""

from calendar import isleap, monthrange
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from autoalign.core.arrays import Floats
from autoalign.core.strings import containing
from autoalign.values.dates import Date
from autoalign.values.parsing import DIGIT, parse_value
from autoalign.values.quantities import Quantity

DAYS_IN_A_YEAR = 365.2425

_MARGIN_OF_QUANTITIES = 0.002  # relative: "1 l" is not "750 ml" rounded
_LARGEST_EXPONENT = 100
_DAYS_BEFORE_MONTH = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334)


class Figure(NamedTuple):
    """A number, a quantity in its smallest unit or a date in years, with the range that its precision leaves open."""

    centre: float
    margin: float


def read_figures(texts: Sequence[str]) -> Floats:
    """Rows of centre and margin; NaN for a text that is no figure."""
    figures = np.full((len(texts), 2), np.nan)
    for at in np.flatnonzero(containing(DIGIT.pattern, texts)).tolist():
        figures[at] = read_figure(texts[at]) or np.nan
    return figures


def read_figure(text: str) -> Figure | None:
    match parse_value(text):
        case Date() as date:
            return _period(date)
        case Decimal() as number if abs(number.adjusted()) < _LARGEST_EXPONENT:
            return Figure(float(number), 10.0 ** int(number.as_tuple().exponent) / 2)
        case Quantity(amount):
            return Figure(float(amount), _MARGIN_OF_QUANTITIES * abs(float(amount)))
    return None


def _period(date: Date) -> Figure:
    """The days of 1994 run from 1993.5 to 1994.5, so that they all lie within the number 1994."""
    if not date.month:
        return Figure(date.year, 0.5)
    is_leap = isleap(date.year)
    days_before = _DAYS_BEFORE_MONTH[date.month - 1] + (is_leap and date.month > 2) + max(date.day - 1, 0)
    days, whole_year = 1 if date.day else monthrange(date.year, date.month)[1], 365 + is_leap
    return Figure(date.year - 0.5 + (days_before + days / 2) / whole_year, days / 2 / whole_year)
