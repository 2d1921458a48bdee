"""Dates in ISO 8601 and in the notations of all locales."""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from autoalign.values.locales import months_by_name, name_key

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "day first", "month first", "year first"

_ENGLISH_NAMES = "january february march april may june july august september october november december"
_ENGLISH_MONTHS = {name[:end]: month for month, name in enumerate(_ENGLISH_NAMES.split(), 1) for end in (3, 4, None)}
_LATEST_SHORT_YEAR = 2050  # "49" may be 1949 or 2049, but "51" is 1951
_LONGEST = 60
_SPREADSHEET_EPOCH = date(1899, 12, 30)

_TIME = (
    r"(?:(?:t|,? )(?P<hour>\d\d?)(?P<minutes>:\d\d)(?P<seconds>:\d\d(?:\.\d+)?)?\s?(?P<half>[ap]m)?)?"
    r"(?P<zone> ?(?:z|utc|gmt)|(?(hour) ?[+-]\d\d(?::?\d\d)?|[+-]\d\d:\d\d))?"
)
_ISO = re.compile(rf"\+?(?P<year>-?\d{{4,6}})-(?P<month>\d\d?)(?:-(?P<day>\d\d?))?{_TIME}", re.ASCII | re.IGNORECASE)
_COMPACT = re.compile(r"(1[5-9]\d\d|20\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])", re.ASCII)

_WORD = r"[^\W\d_]{3,12}"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |[^\W\d_][^\d ]+, (?:den )?)?"
_ORDINAL = r"(?:st|nd|rd|th|er|º)?"
_GAP = r"(?: de | of |[-/ ]|[.,] ?|[年月년월] ?)"
_WRITTEN = re.compile(
    rf"{_WEEKDAY}(?P<first>[0-9]{{1,4}}|{_WORD}){_ORDINAL}(?P<gap>{_GAP})(?P<second>[0-9]{{1,2}}|{_WORD}){_ORDINAL}"
    rf"\.?{_GAP}'?(?P<third>[0-9]{{1,4}})(?:[.日일]| [гr]\.)?{_TIME}",
    re.IGNORECASE,
)
_MONTH_AND_YEAR = re.compile(rf"({_WORD})\.?{_GAP}([0-9]{{4}})")
_CTIME = re.compile(r"[A-Za-z]{3} ([A-Za-z]{3}) +(\d\d?) (\d\d:\d\d:\d\d)(?: [A-Z]{1,5}| [+-]\d{4})? (\d{4})")
_HAS_YEAR = re.compile(r"\d{4}")


class Date(NamedTuple):
    year: int
    month: int  # 0 where it is not given
    day: int  # likewise
    time: str = ""  # as in ISO 8601; empty at midnight, which spreadsheets add to every day

    def __str__(self) -> str:
        return f"{self.year:04}-{self.month:02}-{self.day:02}" + (self.time and "T" + self.time)


def readings(text: str, in_any_language: bool = False) -> dict[str, list[Date]]:
    """The dates that the text may be, under each order of its parts. A year of two digits may give two."""
    if len(text) > _LONGEST:
        return {}
    if found := _ISO.fullmatch(text):
        iso = Date(int(found["year"]), int(found["month"]), int(found["day"] or 0), _time(found))
        return {YEAR_FIRST: [iso]} if iso.month <= 12 else {}
    if found := _COMPACT.fullmatch(text):
        return {YEAR_FIRST: [Date(int(found[1]), int(found[2]), int(found[3]))]}
    if found := _MONTH_AND_YEAR.fullmatch(text):
        dates = [Date(int(found[2]), month, 0) for month in _months(found[1], in_any_language)]
        return dict.fromkeys((DAY_FIRST, MONTH_FIRST), dates) if dates else {}
    if found := _CTIME.fullmatch(text):  # as C and Java print dates
        text = found.expand(r"\1 \2 \4 \3")
    if found := _WRITTEN.fullmatch(text):
        orders = {order: _dates(*parts, _time(found), in_any_language) for order, parts in _orders(found).items()}
        return {order: dates for order, dates in orders.items() if dates}
    return {}


def read_date(text: str) -> Date | None:
    """The date that the text is on its own, if it has a whole year and can be read in one way only."""
    if not _HAS_YEAR.search(text):
        return None
    dates = {date for dates in readings(text).values() for date in dates}
    return dates.pop() if len(dates) == 1 else None


def is_iso(text: str) -> bool:
    return bool(_ISO.fullmatch(text))


def has_date_shape(text: str) -> bool:
    """Whether the text may be a date, if any word in it is a month."""
    return any(form.fullmatch(text) for form in (_ISO, _WRITTEN, _MONTH_AND_YEAR, _CTIME))


def from_serial_number(days: int) -> Date:
    """The date that a spreadsheet stores as this number."""
    return Date(*(_SPREADSHEET_EPOCH + timedelta(days)).timetuple()[:3])


def _orders(found: re.Match[str]) -> dict[str, tuple[str, str, str]]:
    """Year, month and day under each order that some locale writes with these separators."""
    first, gap, second, third = found.group("first", "gap", "second", "third")
    orders = {DAY_FIRST: (third, second, first), MONTH_FIRST: (third, first, second)}
    if not first.isdigit():
        return {MONTH_FIRST: orders[MONTH_FIRST]}
    if second.isdigit() and gap.strip() in ("", ","):
        return {}
    if len(first) == 4:
        return {YEAR_FIRST: (first, second, third)}
    if gap.startswith(".") or not second.isdigit():
        return {DAY_FIRST: orders[DAY_FIRST]}
    return orders | {YEAR_FIRST: (first, second, third)}


def _dates(year: str, month: str, day: str, time: str, in_any_language: bool) -> list[Date]:
    if not day.isdigit():
        return []
    months = _months(month, in_any_language)
    dates = (Date(whole_year, number, int(day), time) for whole_year in _years(year) for number in months)
    return [date for date in dates if 1 <= date.day <= monthrange(date.year, date.month)[1]]


def _years(digits: str) -> list[int]:
    if len(digits) == 2:
        return [year for year in (2000 + int(digits), 1900 + int(digits)) if year <= _LATEST_SHORT_YEAR]
    return [int(digits)] if len(digits) == 4 else []


def _months(word: str, in_any_language: bool) -> list[int]:
    if word.isdigit():
        return [int(word)] if 1 <= int(word) <= 12 else []
    if month := _ENGLISH_MONTHS.get(word.lower()):
        return [month]
    return sorted(months_by_name().get(name_key(word), ())) if in_any_language else []


def _time(found: re.Match[str]) -> str:
    if not found["hour"]:
        return ""
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].lower() == "pm")
    time = f"{hour:02}{found['minutes']}{found['seconds'] or ':00'}"
    zone = (found["zone"] or "").strip()
    return time + ("Z" if zone.isalpha() else zone) if time.strip("0:.") else ""
