"""How far two entities differ in what does not change: their names, dates, places and amounts.

Any other field may be replaced whole, as an address is when someone moves.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from autoalign.core.arrays import Floats, Ints, Mask
from autoalign.core.pairs import Pairs
from autoalign.core.tokenised import Tokenised
from autoalign.entities.variants import Markers
from autoalign.evidence.fields.contents import Content
from autoalign.evidence.fields.levels import AGREEING
from autoalign.evidence.fields.weights import FieldEvidence
from autoalign.evidence.names.differences import Difference
from autoalign.evidence.similarity import best_pair

UNKNOWN, SAME, SLIGHT, GROSS = -1, 0, 1, 2
_FIRST_OF_EACH_GRADE = Difference.NONE, Difference.QUALIFIER, Difference.MODIFIER, Difference.WORDS, Difference.MARKERS
_SLIGHT_LEVEL, _LEVEL_OF_ONE_PLACE = 2, 3
_SLIGHT_YEARS = 1.1
_WALKING_DISTANCE, _REGION = 2 / 6371, 300 / 6371  # kilometres, on the unit sphere

Graded = tuple[Ints, bool]  # with whether two inputs might follow different schemes, as they cannot for places


def grades_of_names(differences: Ints) -> Ints:
    """Names have three grades from `GROSS` on: added words, other words, and other markers."""
    return np.searchsorted(_FIRST_OF_EACH_GRADE, differences, "right") - 1


def grades_of_fields(fields: Sequence[FieldEvidence], levels: Sequence[Ints], pairs: Pairs) -> Iterator[Graded]:
    for field, level in zip(fields, levels, strict=True):
        is_unknown, is_equal, is_near = level < 0, level == AGREEING, level >= _SLIGHT_LEVEL
        match field.content:
            case Content.PLACE:
                is_same = (level >= _LEVEL_OF_ONE_PLACE) | _within(field, pairs, _WALKING_DISTANCE, axes=3)
                yield _graded(is_unknown, is_same, is_near & _within(field, pairs, _REGION, axes=3)), False
            case Content.DATE:
                yield _graded(is_unknown, is_equal, is_near | _within(field, pairs, _SLIGHT_YEARS, axes=1)), True
            case Content.AMOUNT:
                yield _graded(is_unknown, is_equal, level > 0), True
            case Content.NUMBER_IN_TEXT:
                yield _graded(is_unknown, is_equal, is_equal), True
            case Content.MARKER:
                yield np.select([is_equal, _markers_conflict(field, pairs)], [SAME, GROSS], UNKNOWN), True
    yield _grades_of_all(fields, levels, len(pairs)), True


def _grades_of_all(fields: Sequence[FieldEvidence], levels: Sequence[Ints], size: int) -> Ints:
    """One field may change, but not all. The difference is gross if there are two texts or keys and nothing is near."""
    closest, texts = np.full(size, -1), np.zeros(size, int)
    for field, level in zip(fields, levels, strict=True):
        if field.content != Content.NAME:
            closest = np.maximum(closest, level)
            texts += (level >= 0) & (field.content in (Content.TEXT, Content.KEY))
    return _graded(texts < 2, closest == AGREEING, closest > _SLIGHT_LEVEL)


def _graded(is_unknown: Mask, is_same: Mask, is_slight: Mask) -> Ints:
    return np.select([is_unknown, is_same, is_slight], [UNKNOWN, SAME, SLIGHT], GROSS)


def _within(field: FieldEvidence, pairs: Pairs, gap: float, axes: int) -> Mask:
    source, target = field.fields

    def are_near(left: Ints, right: Ints) -> Floats:
        apart = np.linalg.norm(source.figures[left, :axes] - target.figures[right, :axes], axis=1)
        return (apart <= gap).astype(float)

    return best_pair(source.starts, target.starts, pairs, are_near) > 0


def _markers_conflict(field: FieldEvidence, pairs: Pairs) -> Mask:
    source, target = field.fields
    markers = Markers(Tokenised(source.texts + target.texts))

    def fit(left: Ints, right: Ints) -> Floats:
        return 1.0 - markers.conflict(left, right + source.size)

    return best_pair(source.starts, target.starts, pairs, fit) == 0
