"""Numbers as locales write them."""

import re


def _pattern(mark: str, separators: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<separator>[{separators}'’ \xa0\u202f])(?:\d{{2,3}}(?P=separator))*\d{{3}}"
    return re.compile(
        rf"(?P<sign>[-+−]?)(?P<whole>\d+|{grouped})(?:[{mark}](?P<fraction>\d+))?(?P<exponent>[eE][-+]?\d+)?"
    )


_BY_MARK = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def readings(text: str) -> dict[str, str]:
    """The plain spelling of the number, under each decimal mark with which the text is one."""
    return {mark: _plain(found) for mark, pattern in _BY_MARK.items() if (found := pattern.fullmatch(text))}


def _plain(number: re.Match[str]) -> str:
    fraction = "." + number["fraction"] if number["fraction"] else ""
    return number["sign"].replace("−", "-") + re.sub(r"\D", "", number["whole"]) + fraction + (number["exponent"] or "")
