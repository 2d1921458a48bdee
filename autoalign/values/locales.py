"""Names of months and countries, from the Unicode CLDR. Each language takes some milliseconds to load."""

import re
from collections import defaultdict
from functools import cache

from anyascii import anyascii

_LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs sk hr hu ro tr ru uk el id zh ja ar"
_SHORTEST_ABBREVIATION = 3
# Codes of the CLDR that are no countries: unions, test locales and the unknown region
_NO_COUNTRIES = {"EU", "EZ", "UN", "QO", "XA", "XB", "ZZ"}
# Short and former names, which Babel leaves out of its copy of the CLDR
_OTHER_NAMES = {
    "AE": "UAE",
    "CD": "DR Congo, DRC, Democratic Republic of Congo",
    "CG": "Republic of Congo",
    "CI": "Ivory Coast",
    "CZ": "Czech Republic",
    "GB": "UK, U.K., Great Britain, Britain",
    "MK": "Macedonia",
    "MM": "Burma",
    "NL": "Holland",
    "SK": "Slovak Republic",
    "SZ": "Swaziland",
    "TL": "East Timor",
    "TR": "Turkey",
}


@cache
def months_by_name() -> dict[str, set[int]]:
    """The months that the `name_key` of a name or an abbreviation may mean: "listopad" is October or November."""
    from babel import Locale

    months, contractions = defaultdict(set), defaultdict(set)  # spreadsheets contract "März" to "Mrz"
    for language in [*_LANGUAGES.split(), "de_AT"]:
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for month, name in Locale.parse(language).months[context][width].items():
                    word = name_key(name)
                    for end in range(_SHORTEST_ABBREVIATION, len(word) + 1):
                        months[word[:end]].add(month)
                    if len(consonants := re.sub(r"\B[aeiou]", "", word)) == _SHORTEST_ABBREVIATION:
                        contractions[consonants].add(month)
    return dict(contractions | months)


@cache
def countries_by_code() -> dict[str, str]:
    """The English name for each ISO 3166 code: two letters, three letters or three digits."""
    from babel.core import get_global

    names = _country_names("en")
    aliases = {alias: codes[0] for alias, codes in get_global("territory_aliases").items() if len(codes) == 1}
    return {alias: names[code] for alias, code in aliases.items() if code in names} | names


@cache
def countries_by_name(in_any_language: bool) -> dict[str, str]:
    """The English name for each name, as `name_key` spells it."""
    english = _country_names("en")
    languages = _LANGUAGES.split() if in_any_language else ["en"]
    named = [(name, code) for language in reversed(languages) for code, name in _country_names(language).items()]
    named += [(name, code) for code, names in _OTHER_NAMES.items() for name in names.split(", ")]
    return {name_key(name): english[code] for name, code in [*_iso_names(), *named] if code in english}


def name_key(name: str) -> str:
    """Lower-case ASCII words. "The Gambia" is "Gambia", and "St. Kitts & Nevis" is "Saint Kitts and Nevis"."""
    words = re.findall(r"[a-z0-9]+", anyascii(name).lower())
    return " ".join("st" if word == "saint" else word for word in words if word not in ("the", "and"))


def _country_names(language: str) -> dict[str, str]:
    from babel import Locale

    names = Locale(language).territories
    return {code: name for code, name in names.items() if code.isalpha() and code not in _NO_COUNTRIES}


def _iso_names() -> list[tuple[str, str]]:
    """The formal names of ISO 3166, such as "Russian Federation"."""
    from iso3166 import countries

    return [(name, country.alpha2) for country in countries for name in (country.name, country.apolitical_name)]
