"""Numbers in the notations of all locales."""

import re
from decimal import Decimal

POINT, COMMA = ".", ","

_CURRENCY = r"(?: ?(?:[$€£¥₹]|USD|EUR|GBP|CHF) ?)?"
_PLAIN_CHARACTERS = str.maketrans("０１２３４５６７８９．，－−\xa0\u202f\u2009", "0123456789.,--   ")
# As accountants write it. With no decimals, "(2009)" and "1999-" are more often years.
_NEGATIVE = re.compile(r"\((\d[\d., ]*[.,]\d+)\)|(\d[\d., ]*[.,]\d+)-")
_COMPUTER_NOTATION = re.compile(r"-?\d{1,40}(?:\.\d{1,40})?", re.ASCII)
_WORD = re.compile("[a-df-z]")  # rules out most texts quickly
_LONGEST = 90


def _notation(mark: str, separator: str) -> re.Pattern[str]:
    """Groups have three digits, or in India two before the last."""
    grouped = rf"[1-9]\d{{0,2}}(?P<separator>[{separator}'’ ])(?:(?:\d{{3}}(?P=separator))*|(?:\d\d,)+)\d{{3}}"
    fraction = rf"(?:[{mark}](?P<fraction>\d*))?(?P<exponent>[eE][-+]?\d{{1,3}})?"
    return re.compile(rf"(?P<sign>[-+]?){_CURRENCY}(?P<whole>\d+|{grouped}|(?=\.\d)){fraction}{_CURRENCY}", re.ASCII)


_NOTATIONS = {POINT: _notation(POINT, COMMA), COMMA: _notation(COMMA, POINT)}


def readings(text: str) -> dict[str, Decimal]:
    """The number under each decimal mark with which the text is one. "1,234" has two readings."""
    if len(text) > _LONGEST or _WORD.search(text):
        return {}
    if not text.isascii():
        text = text.translate(_PLAIN_CHARACTERS)
    if negative := _NEGATIVE.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    return {mark: _number(found) for mark, notation in _NOTATIONS.items() if (found := notation.fullmatch(text))}


def read_number(text: str) -> Decimal | None:
    """The number that the text is on its own: with a decimal point, or failing that with a decimal comma."""
    if _COMPUTER_NOTATION.fullmatch(text):
        return Decimal(text)
    return next(iter(readings(text).values()), None)


def _number(found: re.Match[str]) -> Decimal:
    whole = re.sub(r"\D", "", found["whole"])
    return Decimal(f"{found['sign']}{whole}.{found['fraction'] or ''}{found['exponent'] or ''}")
