"""Estimates the memory that inputs need, to warn of a large one and to refuse a table that cannot fit."""

import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path, PurePosixPath

import psutil

from autoalign.errors import AutoAlignError
from autoalign.io.inputs import table_format
from autoalign.io.streams import Member, open_bytes

IDLE_PROCESS = 2**29  # with PyTorch loaded

_PER_STATEMENT, _PER_BYTE = 500, 3
_LEAST_PER_ROW, _LEAST_PER_CELL, _LEAST_PER_BYTE = 1000, 50, 2
_MOST_PER_STORED_BYTE = 1000
_SAMPLE = 1 << 23
_CONTAINER_LIMITS = Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")

_log = logging.getLogger("autoalign")


def likely_need(statements: float, text: float) -> float:
    """The bytes that a run needs beyond those of an idle process. `text` is the length of all the statements."""
    return _PER_STATEMENT * statements + _PER_BYTE * text


def warn_if_too_large(inputs: Sequence[Sequence[Path]], format: str | None) -> None:
    """Warns if the inputs, each given as its files, may not fit in memory. It is an estimate, so it stops no run."""
    limit = _memory_here()
    inputs = [[file for file in files if file.is_file()] for files in inputs]  # a look would empty a pipe
    if sum(file.stat().st_size for files in inputs for file in files) * _MOST_PER_STORED_BYTE < limit:
        return
    need = IDLE_PROCESS + sum(likely_need(*_estimated_contents(files, format)) for files in inputs if files)
    if need > limit:
        message = "this run may need %.1f GiB of memory, and there are %.1f; --engine ray aligns in shards that fit"
        _log.warning(message, need / 2**30, limit / 2**30)


def check_table_size(name: str, rows: int = 0, columns: int = 0, text: int = 0) -> None:
    """Refuses a table that cannot fit in memory. `text` is the length of its cells in bytes."""
    need = rows * (_LEAST_PER_ROW + _LEAST_PER_CELL * columns) + _LEAST_PER_BYTE * text
    if need > _memory_here():
        size = f"{rows:,} rows of {columns:,} columns" if rows else "its contents"
        raise AutoAlignError(
            f"{name}: too large; {size} need at least {need / 2**30:,.1f} GiB of memory, and there are "
            f"{_memory_here() / 2**30:.1f}. `--engine ray` reads CSV and Parquet in parts"
        )


def _estimated_contents(files: Sequence[Path], format: str | None) -> tuple[float, float]:
    """The number of statements and the length of their text, going by the start of the largest file."""
    largest = max(files, key=lambda file: file.stat().st_size)
    stored = sum(file.stat().st_size for file in files)
    kind = table_format(largest, format)
    if kind == "parquet":
        from autoalign.io.tables.frames import parquet_cells

        return parquet_cells(largest), stored
    with (
        largest.open("rb") as packed,
        open_bytes(Member(largest.parent, PurePosixPath(largest.name), lambda: packed)) as text,
    ):
        sample = text.read(_SAMPLE)
        scale = stored / max(packed.tell(), 1)
    ends = b"\n,;\t|" if kind == "csv" else b"\n"
    return scale * sum(map(sample.count, ends)), scale * len(sample)


@cache
def _memory_here() -> int:
    stated = [path.read_text().strip() for path in _CONTAINER_LIMITS if path.exists()]
    if hasattr(psutil, "RLIMIT_AS"):
        stated.append(str(psutil.Process().rlimit(psutil.RLIMIT_AS)[0]))
    return min([psutil.virtual_memory().total, *(int(limit) for limit in stated if limit.isdigit())])
