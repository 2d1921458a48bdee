"""Numbers, quantities and dates as intervals on a line."""

from calendar import isleap, monthrange
from typing import NamedTuple

from autoalign.values.dates import Date, read_date
from autoalign.values.numbers import read_number
from autoalign.values.quantities import read_quantity

DAYS_IN_A_YEAR = 365.2425

_MARGIN_OF_QUANTITIES = 0.002  # relative: "1 l" is not "750 ml" rounded
_DAYS_BEFORE_MONTH = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334)


class Figure(NamedTuple):
    """A number, a quantity in its smallest unit or a date in years, with the range that its precision leaves open."""

    centre: float
    margin: float


def read_figure(text: str) -> Figure | None:
    if date := read_date(text):
        return _period(date)
    if (number := read_number(text)) is not None:
        is_in_range = abs(number.adjusted()) < 100
        return Figure(float(number), 10.0 ** int(number.as_tuple().exponent) / 2) if is_in_range else None
    if quantity := read_quantity(text):
        return Figure(float(quantity.amount), _MARGIN_OF_QUANTITIES * abs(float(quantity.amount)))
    return None


def _period(date: Date) -> Figure:
    """The days of 1994 run from 1993.5 to 1994.5, so that they all lie within the number 1994."""
    if not date.month:
        return Figure(date.year, 0.5)
    is_leap = isleap(date.year)
    days_before = _DAYS_BEFORE_MONTH[date.month - 1] + (is_leap and date.month > 2) + max(date.day - 1, 0)
    days, whole_year = 1 if date.day else monthrange(date.year, date.month)[1], 365 + is_leap
    return Figure(date.year - 0.5 + (days_before + days / 2) / whole_year, days / 2 / whole_year)
