"""Numbers and dates, as people write them."""

import re
from decimal import Decimal
from typing import NamedTuple

_CURRENCY = r"(?:\s?(?:[$€£¥₹]|USD|EUR|GBP)\s?)?"
_PLAIN = r"(?:\d{1,40}(?:\.\d{0,40})?|\.\d{1,40})(?:[eE][+-]?\d{1,3})?"
_GROUPED = r"[1-9]\d{0,2}(?:,\d{3}){1,9}(?:\.\d{1,40})?"
_DECIMAL_COMMA = r"(?:\d{1,40}|[1-9]\d{0,2}(?:[. \xa0]\d{3}){1,9}),\d{1,40}"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]?){_CURRENCY}(?:(?P<point>{_PLAIN}|{_GROUPED})|(?P<comma>{_DECIMAL_COMMA})){_CURRENCY}", re.ASCII
)

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAME = rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4})"
_DATES = [
    re.compile(form, re.ASCII | re.IGNORECASE)
    for form in (
        r"\+?(?P<year>-?\d{4,6})-(?P<month>\d\d?)(?:-(?P<day>\d\d?)(?:[T ]\d\d:\d\d[\d:.]*)?)?(?:Z|[+-]\d\d:?\d\d)?",
        r"(?P<year>1[5-9]\d\d|20\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])",
        rf"{_YEAR}[/.](?P<month>\d\d?)[/.]{_DAY}",
        rf"{_DAY}\.(?P<month>\d\d?)\.{_YEAR}",
        rf"(?:{_DAY}[ -])?{_MONTH_NAME},?[ -]{_YEAR}",
        rf"{_MONTH_NAME} {_DAY},? {_YEAR}",
    )
]
_MAY_BE_DATE = re.compile(r"\d{4}")
_LONGEST_DATE = 40


class Date(NamedTuple):
    year: int
    month: int  # 0 where it is not given
    day: int


class Figure(NamedTuple):
    """A number, or a date in years, with the range that its precision leaves open."""

    centre: float
    margin: float


def read_number(text: str) -> Decimal | None:
    if not (found := _NUMBER.fullmatch(text)):
        return None
    if found["point"]:
        return Decimal(found["sign"] + found["point"].replace(",", ""))
    return Decimal(found["sign"] + re.sub(r"[^\d,]", "", found["comma"]).replace(",", "."))


def read_date(text: str) -> Date | None:
    if len(text) > _LONGEST_DATE or not _MAY_BE_DATE.search(text):
        return None
    for form in _DATES:
        if found := form.fullmatch(text):
            month = int(found["month"]) if found["month"].isdigit() else _MONTHS.index(found["month"].lower()) + 1
            return Date(int(found["year"]), month, int(found["day"] or 0)) if month <= 12 else None
    return None


def read_figure(text: str) -> Figure | None:
    """The dates of 1994 run from 1993.5 to 1994.5, so that they all lie within the number 1994."""
    if date := read_date(text):
        start, length = date.year - 0.5, 1.0
        for part, parts in ((date.month, 12), (date.day, 31)):
            if part:
                length /= parts
                start += (part - 1) * length
        return Figure(start + length / 2, length / 2)
    if (number := read_number(text)) is not None and abs(number.adjusted()) < 100:
        return Figure(float(number), 10.0 ** int(number.as_tuple().exponent) / 2)
    return None
