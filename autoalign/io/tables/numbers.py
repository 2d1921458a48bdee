"""Numbers as locales write them."""

import re


def _pattern(mark: str, separators: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<separator>[{separators}'’ ])(?:\d{{2,3}}(?P=separator))*\d{{3}}"
    return re.compile(
        rf"(?P<sign>[-+]?)(?P<whole>\d+|{grouped})(?:[{mark}](?P<fraction>\d+))?(?P<exponent>[eE][-+]?\d+)?"
    )


# As accountants write it. With no decimals, "(2009)" and "1999-" are more often years.
_NEGATIVE = re.compile(r"\((\d[\d., ]*[.,]\d+)\)|(\d[\d., ]*[.,]\d+)-")
_PLAIN_FORMS = str.maketrans("０１２３４５６７８９．，－−\xa0\u202f\u2009", "0123456789.,--   ")
_BY_MARK = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def readings(text: str) -> dict[str, str]:
    """The plain spelling of the number, under each decimal mark with which the text is one."""
    text = text.translate(_PLAIN_FORMS)
    if negative := _NEGATIVE.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    return {mark: _plain(found) for mark, pattern in _BY_MARK.items() if (found := pattern.fullmatch(text))}


def _plain(number: re.Match[str]) -> str:
    fraction = "." + number["fraction"] if number["fraction"] else ""
    return number["sign"] + re.sub(r"\D", "", number["whole"]) + fraction + (number["exponent"] or "")
