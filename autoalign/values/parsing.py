"""What a text is on its own: a date, a number, a quantity or none of them."""

import re
from decimal import Decimal

from autoalign.values.dates import Date, read_date
from autoalign.values.numbers import read_number
from autoalign.values.quantities import Quantity, read_quantity

DIGIT = re.compile(r"\d")


def parse_value(text: str) -> Date | Decimal | Quantity | None:
    if not DIGIT.search(text):
        return None
    if date := read_date(text):
        return date
    number = read_number(text)
    return read_quantity(text) if number is None else number
