"""A run makes millions of objects and next to no cycles, so looking for cycles often only costs time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


@contextmanager
def rare_collections() -> Iterator[None]:
    """Only the call that raises the garbage collector's threshold puts it back, so calls may nest or overlap."""
    before = gc.get_threshold()
    if raises := 0 < before[0] < _OBJECTS_BETWEEN_COLLECTIONS:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if raises:
            gc.set_threshold(*before)
