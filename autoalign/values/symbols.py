"""The names that standard symbols and codes stand for: "Fe" is iron, and "DEU" is Germany."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from autoalign.values.locales import countries_by_code

SYMBOL = re.compile("[A-Za-z]{1,3}")

_LEAST_SHARE = 0.8


@cache
def _elements() -> dict[str, str]:
    from periodictable import elements

    return {element.symbol: element.name for element in elements}


@cache
def _currencies() -> dict[str, str]:
    from babel import Locale

    return dict(Locale("en").currencies)


@cache
def _languages() -> dict[str, str]:
    from babel import Locale

    return dict(Locale("en").languages)


# Each list, and how many of its symbols of several letters rule out chance. Many US states have a country's code.
_LISTS: tuple[tuple[Callable[[], dict[str, str]], int], ...] = (
    (_elements, 3),
    (countries_by_code, 12),
    (_currencies, 4),
    (_languages, 8),
)


def names_of_symbols(siblings: Sequence[str]) -> dict[str, str]:
    """The English name for each of these names, if nearly all are symbols of one list. Case counts."""
    symbols = {name for name in siblings if SYMBOL.fullmatch(name)}
    needed = _LEAST_SHARE * len(set(siblings))
    for load, fewest in _LISTS:
        if len(symbols) >= max(needed, fewest):
            known = {symbol: load()[symbol] for symbol in symbols & load().keys()}
            if len(known) >= needed and sum(len(symbol) > 1 for symbol in known) >= fewest:
                return known
    return {}
