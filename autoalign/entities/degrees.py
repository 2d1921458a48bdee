"""Entities grouped by how many edges they have."""

from autoalign.core.arrays import Ints, Mask

_RANGES = ((0, 0), (1, 1), (2, 2), (3, 4), (5, 9), (10, 99))


def degree_classes(degrees: Ints) -> dict[str, Mask]:
    classes = {
        f"{low}-{high}" if high > low else str(low): (degrees >= low) & (degrees <= high) for low, high in _RANGES
    }
    return classes | {"100+": degrees >= 100}
