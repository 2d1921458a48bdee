"""Literal values in one spelling, so that equal values match however they are written."""

import re
from datetime import UTC, datetime
from decimal import Context, Decimal

from autoalign.core.text import fold
from autoalign.core.vocabulary import STRING, XSD
from autoalign.entities.figures import read_date, read_number
from autoalign.entities.placeholders import is_placeholder

_TIME_OF_DAY = re.compile(r"[T ](\d\d:\d\d[\d:.]*)")
_EXACT, _ROUGH = Context(prec=80), Context(prec=3)


def value_keys(value: str, tag: str) -> list[str]:
    """The value's canonical spelling, then ever rougher ones: a date also gives its year. A placeholder has none."""
    value = value.strip()
    if is_placeholder(value):
        return []
    if date := read_date(value):
        keys = [f"{date.year}-{date.month:02}-{date.day:02}", str(date.year)] if date.month else [str(date.year)]
        time = _TIME_OF_DAY.search(value)
        return [_instant(value), *keys] if time and time[1].strip("0:.") else keys
    if (number := read_number(value)) is not None:
        if tag == XSD + "boolean":
            return ["true" if number else "false"]
        exact, rough = _rounded(number, _EXACT), _rounded(number, _ROUGH)
        is_quantity = "." in exact or len(exact) > 4
        return [exact, "~" + rough] if is_quantity else [exact]
    return [words] if (words := fold(value)) else []


def literal_type(value: str, tag: str) -> str:
    """The datatype, or the one that an untyped literal's form suggests."""
    if tag != STRING and not tag.startswith("@"):
        return tag
    if read_date(value):
        return XSD + "date"
    if read_number(value) is not None:
        return XSD + ("integer" if value.lstrip("+-").isdigit() else "decimal")
    return STRING


def _rounded(number: Decimal, context: Context) -> str:
    return f"{context.normalize(context.plus(number)):f}"


def _instant(value: str) -> str:
    try:
        moment = datetime.fromisoformat(value)
        return (moment.astimezone(UTC) if moment.tzinfo else moment).replace(tzinfo=None).isoformat()
    except (ValueError, OverflowError):
        return value
