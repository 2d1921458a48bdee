"""Lines and progress bars."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from autoalign.core import progress
from autoalign.core.printing import printable

_log = logging.getLogger("autoalign")


def say(lines: Iterable[str]) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        print(printable(line).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def complain(message: str, status: int = 1) -> int:
    if message:
        print(f"error: {printable(message)}", file=sys.stderr)
    return status


class LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            print(f"warning: {printable(record.getMessage())}", file=sys.stderr)
        else:
            print(*map(printable, record.getMessage().split("\n")), sep="\n", file=sys.stderr)


@contextmanager
def showing_progress(verbose: bool = False) -> Iterator[None]:
    """Bars on a terminal. `verbose` adds each stage's time, and the prompts that the stub gets."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    bars = Progress(*columns, console=console, transient=True, disable=not console.is_terminal, refresh_per_second=4)

    @contextmanager
    def listen(name: str, total: int | None) -> Iterator[progress.Advance]:
        task, start = bars.add_task(name, total=total), time.perf_counter()
        yield lambda steps: bars.advance(task, steps)
        bars.remove_task(task)
        _log.info("%s: %.2f s", name, time.perf_counter() - start)

    _log.setLevel(logging.INFO if verbose else logging.WARNING)
    token = progress.listener.set(listen)
    try:
        with bars:
            yield
    finally:
        progress.listener.reset(token)
