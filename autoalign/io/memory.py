"""How much memory a run needs, and an early word if this machine has less."""

import logging
from collections.abc import Sequence
from pathlib import Path

import psutil

from autoalign.io.sizes import estimated_contents

IDLE_PROCESS = 2**29  # with PyTorch loaded

_PER_STATEMENT, _PER_BYTE = 500, 3
_MOST_PER_STORED_BYTE = 1000
_CONTAINER_LIMITS = Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")

_log = logging.getLogger("autoalign")


def likely_need(statements: float, text: float) -> float:
    """In bytes, beyond those of an idle process. `text` is the length of all the statements."""
    return _PER_STATEMENT * statements + _PER_BYTE * text


def warn_if_too_large(inputs: Sequence[Sequence[Path]], format: str | None) -> None:
    """Given each input's files. This is only an estimate, so it stops no run."""
    limit = _memory_here()
    inputs = [[file for file in files if file.is_file()] for files in inputs]  # a look would empty a pipe
    if sum(file.stat().st_size for files in inputs for file in files) * _MOST_PER_STORED_BYTE < limit:
        return
    need = IDLE_PROCESS + sum(likely_need(*estimated_contents(files, format)) for files in inputs if files)
    if need > limit:
        message = "this run may need %.1f GiB of memory, and there are %.1f; --engine ray aligns in shards that fit"
        _log.warning(message, need / 2**30, limit / 2**30)


def _memory_here() -> int:
    stated = [path.read_text().strip() for path in _CONTAINER_LIMITS if path.exists()]
    return min([psutil.virtual_memory().total, *(int(limit) for limit in stated if limit.isdigit())])
