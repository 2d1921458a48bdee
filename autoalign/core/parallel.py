"""Work spread over this machine's cores. NumPy and SciPy release the interpreter's lock, so threads suit them."""

import math
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def _cores() -> int:
    """OMP_NUM_THREADS is how users and schedulers limit the numerical libraries, so it limits this one too."""
    present = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    return min(int(allowed) or present, present) if allowed.isdecimal() else present


CORES = _cores()
_THREADS, _WORTH_A_THREAD = min(CORES, 8), 4000


def even_blocks(total: int, most: int) -> list[slice]:
    """Blocks of at most `most` items, as many for each thread."""
    threads = min(_THREADS, total // _WORTH_A_THREAD + 1)
    count = math.ceil(total / (most * threads)) * threads
    return [slice(total * part // count, total * (part + 1) // count) for part in range(count)]


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    listed = list(items)
    if len(listed) < 2 or CORES == 1:
        return list(map(work, listed))
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(work, listed))
