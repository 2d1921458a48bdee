"""Work spread over this machine's cores. NumPy and SciPy release the interpreter's lock, so threads suit them."""

import math
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from loky import cpu_count

Item = TypeVar("Item")
Result = TypeVar("Result")


def _cores() -> int:
    """OMP_NUM_THREADS is how users and schedulers limit the numerical libraries, so it limits this one too."""
    present: int = cpu_count()  # within the process's affinity and a container's CPU quota
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    return min(int(allowed) or present, present) if allowed.isdecimal() else present


CORES = _cores()
_THREADS = min(CORES, 8)
_LEAST_ITEMS_A_THREAD = 4000


def even_blocks(total: int, most: int) -> list[slice]:
    """Slices of at most `most` items that cover `total`. Each thread gets the same number of them."""
    threads = min(_THREADS, total // _LEAST_ITEMS_A_THREAD + 1)
    count = math.ceil(total / (most * threads)) * threads
    return [slice(total * part // count, total * (part + 1) // count) for part in range(count)]


def in_threads(work: Callable[[Item], Result], items: Iterable[Item], size: float = math.inf) -> list[Result]:
    """`map` in a pool of threads, unless the arrays that each call works on are of too small a `size`."""
    listed = list(items)
    if len(listed) < 2 or CORES == 1 or size < _LEAST_ITEMS_A_THREAD:
        return list(map(work, listed))
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(work, listed))
