"""What a pair of fields holds, as far as that decides what a difference means."""

import re
from collections.abc import Callable
from enum import Enum, auto

from autoalign.core.arrays import matching
from autoalign.entities.fields import Field
from autoalign.entities.variants import is_marker
from autoalign.evidence.fields.distances import SHORT_NUMBER, Distances, PartDistances

_SAMPLE_SIZE = 100
_CODE = re.compile(r"[a-z]{,4}|[^\s\d]*\d\S*( [^\s\d]*\d\S*)*")
_REPEATS_OF_A_KEY = 0.08


class Content(Enum):
    PLACE = auto()
    DATE = auto()
    AMOUNT = auto()  # a figure with a fraction or a unit
    KEY = auto()  # a number or a code that hardly repeats; an address is none, as a household shares it
    COUNT = auto()
    NUMBER_IN_TEXT = auto()  # such as a flat's number against a whole address
    MARKER = auto()  # a word such as "Jr" or "XL"
    NAME = auto()  # or a part of one
    TEXT = auto()


def content_of(distances: Distances) -> Content:
    source, target = fields = distances.source, distances.target
    are_figures = source.form == target.form == "figure"
    if source.form == "place":
        return Content.PLACE
    if any(field.is_name for field in fields):
        return Content.NAME
    if are_figures and (source.is_date or target.is_date):
        return Content.DATE
    if are_figures and (source.figures[:, 1] < 0.5).mean() > 0.5:
        return Content.AMOUNT
    if all(map(_is_key, fields)):
        return Content.KEY
    if are_figures:
        return Content.COUNT
    if isinstance(distances, PartDistances) and _mostly(SHORT_NUMBER.fullmatch, fields[distances.part_side]):
        return Content.NUMBER_IN_TEXT
    return Content.MARKER if _mostly(is_marker, *fields) else Content.TEXT


def _is_key(field: Field) -> bool:
    return _mostly(_CODE.fullmatch, field) and len(field.distinct_texts) > (1 - _REPEATS_OF_A_KEY) * field.size


def _mostly(test: Callable[[str], object], *fields: Field) -> bool:
    return bool(matching(test, [text for field in fields for text in field.sample(_SAMPLE_SIZE)]).mean() > 0.5)
