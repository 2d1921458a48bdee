"""Dates as people write them."""

import re
from datetime import date

DAY_FIRST, MONTH_FIRST = "day first", "month first"

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:end]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for end in (3, 4, None)}
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?P<first>\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?P<separator>[-/ ]|\. ?)"
    r"(?P<second>\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?(?:[-/ ]|[.,] ?)(?P<third>\d{1,4})"
    r"(?:(?:t|,? )(?P<hour>\d\d?)(?P<minutes>:\d\d)(?P<seconds>:\d\d(?:\.\d+)?)?\s?(?P<half>[ap]m)?)?",
    re.IGNORECASE | re.ASCII,
)


def readings(text: str) -> dict[str, str]:
    """The ISO spelling, under each order with which the text is a date. With no century, it has an empty one."""
    if not (found := _DATE.fullmatch(text)):
        return {}
    first, separator, second, third = found.group("first", "separator", "second", "third")
    if separator == " " and (first + second).isdigit():
        return {}
    if len(first) == 4 and first.isdigit():
        orders = dict.fromkeys((DAY_FIRST, MONTH_FIRST), (first, second, third))
    elif first.isalpha() or second.isalpha():
        month, day = (first, second) if first.isalpha() else (second, first)
        orders = dict.fromkeys((DAY_FIRST, MONTH_FIRST), (third, month, day))
    else:
        orders = {DAY_FIRST: (third, second, first), MONTH_FIRST: (third, first, second)}
    days = {order: day for order, parts in orders.items() if (day := _iso_day(*parts)) is not None}
    if separator.startswith(".") and DAY_FIRST in days:  # no locale writes dots with the month first
        days = {DAY_FIRST: days[DAY_FIRST]}
    return {order: day and day + _iso_time(found) for order, day in days.items()}


def _iso_day(year: str, month: str, day: str) -> str | None:
    try:
        found = date(int(year) or 2000, _MONTHS.get(month.lower()) or int(month), int(day))
    except ValueError:
        return None
    return {4: found.isoformat(), 2: ""}.get(len(year))


def _iso_time(found: re.Match[str]) -> str:
    """Spreadsheets add midnight to a day."""
    if not found["hour"]:
        return ""
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].lower() == "pm")
    time = f"{hour:02}{found['minutes']}{found['seconds'] or ':00'}"
    return "T" + time if time.strip("0:.") else ""
