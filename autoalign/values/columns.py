"""Reads values in the light of their column: "01/02/2024" and "DE" mean what the other cells show.

A column's form is decided on a sample. Where the column leaves a cell in doubt, the cell keeps every reading,
the likeliest first, and agrees with any of them.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from autoalign.values import dates, identifiers, numbers
from autoalign.values.locales import countries_by_code, countries_by_name, name_key
from autoalign.values.placeholders import is_placeholder
from autoalign.values.quantities import is_unit, read_quantity

Parser = Callable[[str], list[str]]  # the canonical spellings of a text; none if it has another form
Item = tuple[str, list[str]]  # one value of a cell as it is written, and its canonical spellings

_SAMPLE_SIZE = 60
_FEWEST_TO_BE_SURE = 4  # fewer values may pass a check digit, or be codes of countries, by chance
_LEAST_SHARE_OF_COUNTRIES = 0.8  # half of the codes of US states are also codes of countries
_STRAY_COUNTRIES = 0.05  # as among given names
_LEAST_SHARE_OF_LISTS = 0.05
_LONGEST_ITEM = 50  # longer parts of a cell are clauses of a text

_PHONE_HEADING = re.compile(r"phone|\b(tel|mobil|fax|handy)", re.IGNORECASE)
# It begins with a plus, an area code in brackets or a trunk prefix, or has North America's groups; and is no decimal.
_PHONE_SHAPE = re.compile(
    r"(?:tel:|\(?\+|\(\d{2,5}\)|0\d{1,4}[ /.-]|(?:1[ .-])?\d{3}[ /.-]+\d{3}[ .-]\d{4})(?!\d*\.\d+$)"
)
_COUNTRY_HEADING = re.compile(r"countr|\bnation|\b(land|pays|pa[ií]s|paese)\b", re.IGNORECASE)
_DATE_HEADING = re.compile(r"\b(date|datum|born|dob|birthday|birthdate)\b", re.IGNORECASE)
_BOOLEANS = {
    "true": re.compile("true|t|yes|y|ja|oui|s[ií]|wahr|vrai", re.IGNORECASE),
    "false": re.compile("false|f|no|n|nein|non|falsch|faux", re.IGNORECASE),
}
_SERIAL_DATE = re.compile(r"[1-6][0-9]{4}")
_AMBIGUOUS_NUMBER = re.compile(r"\D{0,5}[1-9]\d{0,2}[.,]\d{3}\D{0,4}")
_LIST_MARK = re.compile(r"\s*[;|\n]\s*")
_LIST_MARK_OR_COMMA = re.compile(r"\s*[;|\n,]\s*| / ")
_HTML_ENTITY = re.compile(r"[&#]\w+ ?;")


@dataclass(frozen=True, eq=False)
class Column:
    heading: str  # in words
    texts: Sequence[str]  # its distinct values
    may_hold_lists: bool = True

    @cached_property
    def sample(self) -> list[str]:
        spread = self.texts[:: len(self.texts) // _SAMPLE_SIZE + 1]
        return [text for text in spread if not is_placeholder(text)]

    @cached_property
    def conventions(self) -> set[str]:
        """The decimal marks and the orders of dates that some of the sample cannot be read without."""
        found = (readings(text) for text in self.sample for readings in (numbers.readings, dates.readings))
        return {convention for readings in found if len(readings) == 1 for convention in readings}

    def mostly(self, fits: Callable[[str], Any], share: float = 0.5) -> bool:
        """Whether more than this share of the sample fits, alone or as a list. A glance rules out most columns."""

        def cell_fits(text: str) -> bool:
            return bool(fits(text) or all(map(fits, _parts(text, _LIST_MARK_OR_COMMA))))

        glance = self.sample[:: len(self.sample) // 8 + 1]
        return any(map(cell_fits, glance)) and sum(map(cell_fits, self.sample)) > share * len(self.sample)


def read_columns(columns: Sequence[Column]) -> list[dict[str, list[Item]]]:
    """For each column of one input, the cells that do not mean just what they would on their own."""
    usual = Counter(convention for column in columns for convention in column.conventions)
    return [_read_column(column, usual) for column in columns]


def _read_column(column: Column, usual: Counter[str]) -> dict[str, list[Item]]:
    parse = _dates(column, usual) or _identifiers(column) or _amounts(column, usual) or _countries(column)
    parse = parse or _booleans(column)
    list_mark = _list_mark(column)
    if not parse and not list_mark:
        return {}
    cells = {text: _items(text, parse or (lambda _: []), list_mark) for text in column.texts}
    return {text: items for text, items in cells.items() if items != [(text, [text])]}


def _items(text: str, parse: Parser, list_mark: re.Pattern[str] | None) -> list[Item]:
    if spellings := parse(text):
        return [(text, spellings)]
    items = [(part, parse(part)) for part in _parts(text, _LIST_MARK_OR_COMMA)]
    if all(spellings for _, spellings in items):
        return items
    return [(part, parse(part) or [part]) for part in (_parts(text, list_mark) if list_mark else [text])]


def _parts(text: str, mark: re.Pattern[str]) -> list[str]:
    """The members of a list, which may also be written as JSON or as Python prints it."""
    if text.startswith(('["', "['")):
        with suppress(ValueError, RecursionError):
            members = json.loads(text if text[1] == '"' else text.replace("'", '"'))
            return [member.strip() for member in members if isinstance(member, str) and member.strip()] or [text]
    return [text] if _HTML_ENTITY.search(text) else list(filter(None, mark.split(text))) or [text]


def _list_mark(column: Column) -> re.Pattern[str] | None:
    """The separator of the column's lists. A comma is one only where later parts also occur as first ones."""
    if not column.may_hold_lists:
        return None
    for mark in (_LIST_MARK, _LIST_MARK_OR_COMMA):
        cells = [_parts(text, mark) for text in column.sample]
        lists = [parts for parts in cells if len(parts) > 1 and max(map(len, parts)) <= _LONGEST_ITEM]
        firsts, later = {parts[0] for parts in cells}, [part for parts in lists for part in parts[1:]]
        has_common_members = sum(part in firsts for part in later) > len(later) / 2
        if len(lists) > _LEAST_SHARE_OF_LISTS * len(cells) and (mark is _LIST_MARK or has_common_members):
            return mark
    return None


def _dates(column: Column, usual: Counter[str]) -> Parser | None:
    if _DATE_HEADING.search(column.heading) and column.mostly(_SERIAL_DATE.fullmatch):
        return lambda text: [str(dates.from_serial_number(int(text))), text] if _SERIAL_DATE.fullmatch(text) else []
    written = [text for text in column.sample if not dates.is_iso(text)]
    # Only a column that has the shape of dates is worth loading other languages for.
    read = partial(dates.readings, in_any_language=True)
    if not (written and column.mostly(dates.has_date_shape) and column.mostly(read)):
        return None
    # An order holds unless another reads more of the column. Short years may come first, but seldom do.
    support = Counter(order for text in written for order in read(text))
    orders = sorted((dates.DAY_FIRST, dates.MONTH_FIRST, dates.YEAR_FIRST), key=lambda order: -usual[order])
    orders.sort(key=lambda order: order == dates.YEAR_FIRST)

    def parse(text: str) -> list[str]:
        if dates.is_iso(text):
            return [text]
        found = read(text)
        most = max((support[order] for order in found), default=0)
        return _distinct(str(date) for order in orders if support[order] == most for date in found.get(order, ()))

    return parse


def _identifiers(column: Column) -> Parser | None:
    may_hold_phones = _PHONE_HEADING.search(column.heading) or column.mostly(_PHONE_SHAPE.match)
    if may_hold_phones and column.mostly(identifiers.phone_numbers):
        return identifiers.phone_numbers
    if column.mostly(identifiers.serial_numbers):  # with two zeros before it, an ISSN would pass for an ISBN
        return _cautious(column, identifiers.serial_numbers)
    if column.mostly(identifiers.article_numbers) and not column.mostly(dates.is_iso):
        return _cautious(column, identifiers.article_numbers)
    return next(filter(column.mostly, (identifiers.email_addresses, identifiers.long_numbers)), None)


def _booleans(column: Column) -> Parser | None:
    """A parser of yes and no, if the column has both and nothing else. "N" alone may be north."""

    def parse(text: str) -> list[str]:
        return [truth for truth, pattern in _BOOLEANS.items() if pattern.fullmatch(text)]

    answers = {tuple(parse(text)) for text in column.sample}
    return parse if answers == {("true",), ("false",)} else None


def _amounts(column: Column, usual: Counter[str]) -> Parser | None:
    """A parser of numbers whose decimal mark is in doubt, or whose unit is in the heading, as in "weight (kg)"."""
    *subject, last_word = re.split(r"[\s(\[]+", column.heading.rstrip(")]"))
    unit = last_word if subject and len(last_word) > 1 and last_word != "in" and is_unit(last_word) else ""
    if not column.mostly(numbers.readings) or not (unit or any(map(_AMBIGUOUS_NUMBER.fullmatch, column.texts))):
        return None
    marks = [mark for mark in (numbers.POINT, numbers.COMMA) if mark in column.conventions]
    marks = marks or _likelier_mark_first(column, usual)

    def parse(text: str) -> list[str]:
        found = numbers.readings(text)
        plain = _distinct(map(str, [found[mark] for mark in marks if mark in found] or found.values()))
        quantities = (read_quantity(f"{number} {unit}") for number in plain if unit)
        return plain + [str(quantity) for quantity in quantities if quantity]

    return parse


def _likelier_mark_first(column: Column, usual: Counter[str]) -> list[str]:
    """Both decimal marks, the likelier first. Beside "850", "12.500" has thousands, or "850" would be padded too."""
    is_padded = any(text.endswith("0") and "." in text for text in column.sample)
    has_thousands = is_padded and any(map(str.isdigit, column.sample))
    is_comma = has_thousands or usual[numbers.COMMA] > usual[numbers.POINT]
    return [numbers.COMMA, numbers.POINT] if is_comma else [numbers.POINT, numbers.COMMA]


def _countries(column: Column) -> Parser | None:
    is_called_country = bool(_COUNTRY_HEADING.search(column.heading))

    def parse(text: str, in_any_language: bool = True) -> list[str]:
        if text.isdigit():
            return [name] if is_called_country and (name := countries_by_code().get(text.zfill(3))) else []
        if len(text) > 2 * _LONGEST_ITEM or not text[:1].isalpha():
            return []
        code = text.replace(".", "")
        name = countries_by_code().get(code.upper() if is_called_country else code)
        name = name or countries_by_name(False).get(key := name_key(text))
        name = name or (countries_by_name(True).get(key) if in_any_language else None)
        return [name] if name else []

    # Many countries are called as in English, so a column with few of those is not worth loading other languages for.
    in_english = sum(bool(parse(text, in_any_language=False)) for text in column.sample)
    if not is_called_country and in_english <= _STRAY_COUNTRIES * len(column.sample):
        return None
    is_plain = is_called_country and not column.mostly(str.isdigit)  # numbers may be keys of another table
    if not column.mostly(parse, 0.5 if is_plain else _LEAST_SHARE_OF_COUNTRIES):
        return None
    return parse if is_plain else _cautious(column, parse)


def _cautious(column: Column, parse: Parser) -> Parser:
    """The parser, which also keeps a value's own spelling if the column is too short to be sure of its form."""
    if len(column.sample) >= _FEWEST_TO_BE_SURE:
        return parse
    return lambda text: _distinct([*spellings, text]) if (spellings := parse(text)) else []


def _distinct(spellings: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(spellings))
