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

_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth "
    "sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth "
    "ninetieth"
)
NUMBER_WORDS = {
    word: value
    for words in (_CARDINALS, _ORDINALS)
    for word, value in zip(words.split(), [*range(1, 20), *range(20, 100, 10)], strict=True)
}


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


def with_digits(words: list[str]) -> list[str]:
    """English numerals below a hundred as digits: "twenty", "first" gives "21"."""
    if NUMBER_WORDS.keys().isdisjoint(words):
        return words
    written, before = list[str](), 0
    for word in words:
        value = NUMBER_WORDS.get(word, 0)
        if before >= 20 and 0 < value < 10:
            written[-1] = str(before + value)
        else:
            written.append(str(value or word))
        before = value
    return written


def _number(found: re.Match[str]) -> Decimal:
    whole = re.sub(r"\D", "", found["whole"])
    return Decimal(f"{found['sign']}{whole}.{found['fraction'] or ''}{found['exponent'] or ''}")
