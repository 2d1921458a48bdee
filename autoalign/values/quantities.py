"""Amounts with a unit of measure, converted so that equal quantities are spelled alike."""

import re
from decimal import Context, Decimal
from typing import NamedTuple

from autoalign.values.numbers import read_number

# For each dimension, the symbols that quantities are written with: each unit is a thousand of the next.
_SCALES = (
    ("kg", "g", "mg", "mcg"),
    ("l", "ml"),
    ("km", "m", "mm"),
    ("tb", "gb", "mb", "kb"),
    ("ghz", "mhz", "khz", "hz"),
    ("kw", "w"),
    ("s",),
    ("sqm",),
)
# The spellings of each unit, with its size in one of the symbols above
_METRIC = {
    "kg kgs kilo kilos kilogram kilograms kilogramm": "1 kg",
    "g gr gram grams gramm gramme grammes": "1 g",
    "mg milligram milligrams": "1 mg",
    "mcg µg μg ug microgram micrograms": "1 mcg",
    "l lt ltr litre litres liter liters litro litros": "1 l",
    "dl": "100 ml",
    "cl": "10 ml",
    "ml millilitre millilitres milliliter milliliters": "1 ml",
    "km kilometre kilometres kilometer kilometers": "1 km",
    "m metre metres meter meters": "1 m",
    "cm centimetre centimetres centimeter centimeters": "10 mm",
    "mm millimetre millimetres millimeter millimeters": "1 mm",
    "tb terabyte terabytes": "1 tb",
    "gb gigabyte gigabytes": "1 gb",
    "mb megabyte megabytes": "1 mb",
    "ghz": "1 ghz",
    "mhz": "1 mhz",
    "khz": "1 khz",
    "hz": "1 hz",
    "kw kilowatt kilowatts": "1 kw",
    "w watt watts": "1 w",
}
# Within a name these are too often something else, or part of a product's designation.
_ONLY_IN_VALUES = {
    "tonne tonnes": "1000 kg",
    "s sec secs second seconds": "1 s",
    "min mins minute minutes": "60 s",
    "h hr hrs hour hours": "3600 s",
    "sqm m2 m²": "1 sqm",
    "ha hectare hectares": "10000 sqm",
    "km2 km² sqkm": "1000000 sqm",
}
_IMPERIAL = {
    "lb lbs pound pounds": "453.59237 g",
    "oz ounce ounces": "28.349523 g",
    "floz": "29.57353 ml",
    "gal gallon gallons": "3785.4118 ml",
    'in inch inches "': "25.4 mm",
    "ft foot feet": "304.8 mm",
    "yd yard yards": "914.4 mm",
    "mi mile miles": "1609.344 m",
    "sqft ft2 ft²": "0.09290304 sqm",
    "acre acres": "4046.8564 sqm",
}
# Labels round a conversion, as 1 lb to 454 g.
_EXACT, _AS_ON_LABELS = Context(prec=40), Context(prec=3)


class Quantity(NamedTuple):
    amount: Decimal
    symbol: str  # the smallest unit of its scale

    def __str__(self) -> str:
        """In the largest unit of which it is a whole number: 0.5 l is "500 ml", and 2000 ml is "2 l"."""
        amount, symbols = self.amount, list(_SCALE_OF[self.symbol])
        while len(symbols) > 1 and amount and not amount % 1000:
            amount /= 1000
            symbols.pop()
        return f"{amount.normalize():f} {symbols[-1]}"


def _units(table: dict[str, str]) -> dict[str, Quantity]:
    units: dict[str, Quantity] = {}
    for spellings, size in table.items():
        amount, symbol = size.split()
        scale = _SCALE_OF[symbol]
        steps = len(scale) - 1 - scale.index(symbol)
        units |= dict.fromkeys(spellings.split(), Quantity(Decimal(amount) * 1000**steps, scale[-1]))
    return units


_SCALE_OF = {symbol: scale for scale in _SCALES for symbol in scale}
_IMPERIAL_UNITS = _units(_IMPERIAL)
_UNITS = _units(_METRIC) | _units(_ONLY_IN_VALUES) | _IMPERIAL_UNITS
_FRACTION = re.compile("(?:([0-9]{1,3}) )?([1-7])[/⁄]([2348])")
_AMOUNT_AND_UNIT = r"(-?[\d.][\d.,'’ /⁄]{0,14}?)\s?((?:fl|sq)\.? ?[a-z]+|[^\W\d_]{1,12}2?|\")\.?"
_QUANTITY = re.compile(rf"{_AMOUNT_AND_UNIT}(?: {_AMOUNT_AND_UNIT})?", re.IGNORECASE)  # also "5 ft 11 in"
_THOUSANDS = re.compile(r"[1-9][0-9]?\.[0-9]00")
_SMALL_UNITS = ("ml", "g", "mg", "mm")  # "1.500 ml" has no decimals
# Not the end of a code such as "TZ-430L" or of a range, nor a rate such as "5 km/h"; but "6x33cl"
_IN_TEXT = re.compile(
    r"(?:(?<![\w.,/⁄-])|(?<=[0-9][xX]))"
    r"((?:[1-9] )?[13][/⁄][24]|[0-9]{1,6}(?:[.,][0-9]{1,3})?)[ \xa0]?([^\W\d_]{1,12})(?![\w/-])"
)
_UNITS_IN_TEXT = _units(_METRIC).keys()


def is_unit(word: str) -> bool:
    return word in _UNITS


def read_quantity(text: str) -> Quantity | None:
    if not (found := _QUANTITY.fullmatch(text)):
        return None
    first = _quantity(found[1], found[2])
    if not (first and found[3]):
        return first
    second = _quantity(found[3], found[4])
    if not second or second.symbol != first.symbol or second.amount >= first.amount:
        return None
    context = _AS_ON_LABELS if found[2].lower() in _IMPERIAL_UNITS else _EXACT
    return Quantity(context.add(first.amount, second.amount), first.symbol)


def _quantity(amount: str, written_unit: str) -> Quantity | None:
    unit = re.sub(r"[. ]", "", written_unit.lower())
    if unit not in _UNITS or (number := _amount(amount.strip(), unit)) is None:
        return None
    context = _AS_ON_LABELS if unit in _IMPERIAL_UNITS else _EXACT
    return Quantity(context.multiply(number, _UNITS[unit].amount), _UNITS[unit].symbol)


def _amount(text: str, unit: str) -> Decimal | None:
    if fraction := _FRACTION.fullmatch(text):
        return int(fraction[1] or 0) + Decimal(fraction[2]) / int(fraction[3])
    return read_number(text.replace(".", "") if unit in _SMALL_UNITS and _THOUSANDS.fullmatch(text) else text)


def with_canonical_quantities(text: str) -> str:
    """ "Cola 0,5L" gives "Cola 500 ml". Only metric units are converted."""
    return _IN_TEXT.sub(_respelled, text)


def _respelled(found: re.Match[str]) -> str:
    quantity = read_quantity(f"{found[1]} {found[2]}") if found[2].lower() in _UNITS_IN_TEXT else None
    return str(quantity or found[0])
