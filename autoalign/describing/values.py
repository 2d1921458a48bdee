"""Literal values in one spelling, so that equal values match however they are written."""

import re
from datetime import UTC, datetime
from decimal import Context, Decimal

from autoalign.core.text import fold
from autoalign.core.vocabulary import STRING, XSD

_NUMBER = re.compile(r"[+-]?(?:\d{1,40}(?:\.\d{0,40})?|\.\d{1,40})(?:[eE][+-]?\d{1,3})?", re.ASCII)
_DATE = re.compile(r"\+?(-?\d{4,6})-(\d\d?)(?:-(\d\d?)(?:[T ](\d\d:\d\d[\d:.]*))?)?(?:Z|[+-]\d\d:?\d\d)?", re.ASCII)
_EXACT, _ROUGH = Context(prec=80), Context(prec=3)


def value_keys(value: str, tag: str) -> list[str]:
    """The value's canonical spelling, then ever rougher ones: a date also gives its year."""
    value = value.strip()
    if _NUMBER.fullmatch(value):
        if tag == XSD + "boolean":
            return ["false" if value == "0" else "true"]
        exact, rough = (f"{context.normalize(context.plus(Decimal(value))):f}" for context in (_EXACT, _ROUGH))
        is_quantity = "." in exact or len(exact) > 4
        return [exact, "~" + rough] if is_quantity else [exact]
    if date := _DATE.fullmatch(value):
        year, month, day = (int(part or 0) for part in date.groups()[:3])
        keys = [f"{year}-{month:02}-{day:02}", str(year)] if month else [str(year)]
        return [_instant(value), *keys] if (date[4] or "").strip("0:.") else keys
    return [words] if (words := fold(value)) else []


def is_date_or_number(key: str) -> bool:
    return bool(_NUMBER.fullmatch(key) or _DATE.fullmatch(key))


def literal_type(value: str, tag: str) -> str:
    """The datatype, or the one that an untyped literal's form suggests."""
    if tag != STRING and not tag.startswith("@"):
        return tag
    if _NUMBER.fullmatch(value):
        return XSD + ("integer" if value.lstrip("+-").isdigit() else "decimal")
    return XSD + "date" if _DATE.fullmatch(value) else STRING


def _instant(value: str) -> str:
    try:
        moment = datetime.fromisoformat(value)
        return (moment.astimezone(UTC) if moment.tzinfo else moment).replace(tzinfo=None).isoformat()
    except (ValueError, OverflowError):
        return value
