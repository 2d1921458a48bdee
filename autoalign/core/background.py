"""Runs a call in a second process, for work that holds the global interpreter lock.

The process is loky's, since multiprocessing would run a user's script again.
"""

import gc
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from logging.handlers import BufferingHandler
from multiprocessing import Pipe, current_process
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any, TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor

from autoalign.core.parallel import CORES

Result = TypeVar("Result")

_log = logging.getLogger("autoalign")
_ENVIRONMENT = {
    "PYTHONSAFEPATH": "1",  # or loky's processes would import any json.py that lies in the working folder
    "PYTHONWARNINGS": "ignore",  # such as that of the semaphores that it cleans up after a signal
}


class Worker(ExitStack):
    """A second process for each call. Leaving the context stops it.

    Where no process can be started, or it dies, the call is made in this one.
    """

    def __init__(self) -> None:
        super().__init__()
        self._pool: ProcessPoolExecutor | None = None

    def start(self, module: str) -> None:
        """Starts the process ahead of the call, and has it import a module that the call needs."""
        from unittest.mock import patch  # slow to import

        from_parent, to_worker = Pipe(duplex=False)
        self.enter_context(to_worker)
        with patch.dict(os.environ, _ENVIRONMENT), from_parent:
            if pool := _open_pool(from_parent):
                self.callback(pool.shutdown, kill_workers=True)
                pool.submit(_import, module)
        self._pool = pool

    def submit(self, work: Callable[..., Result], *arguments: Any) -> Callable[[], Result]:
        """Gives a function that waits for the result of `work(*arguments)`."""
        if not self._pool:
            self.start(work.__module__)
        pool, self._pool = self._pool, None
        if not pool:
            return partial(work, *arguments)

        def wait() -> Result:
            try:
                result, warnings = future.result()
            except BrokenProcessPool:
                return work(*arguments)
            log_warnings(warnings)
            return result

        try:
            future = pool.submit(with_warnings, work, *arguments)
        except BrokenProcessPool:
            return partial(work, *arguments)
        future.add_done_callback(lambda _: pool.shutdown(wait=False, kill_workers=True))  # frees its memory at once
        return wait


def _import(module: str) -> None:
    """It returns nothing, as a module could not be sent back."""
    import_module(module)


def with_warnings(work: Callable[..., Result], *arguments: Any) -> tuple[Result, list[str]]:
    """For a worker process: the result of a call, and the warnings that it logged."""
    logged = BufferingHandler(sys.maxsize)
    _log.handlers = [logged]
    return work(*arguments), [record.getMessage() for record in logged.buffer]


def log_warnings(warnings: Iterable[str]) -> None:
    for warning in dict.fromkeys(warnings):
        _log.warning("%s", warning)


def _open_pool(from_parent: Connection) -> ProcessPoolExecutor | None:
    if current_process().daemon:  # a worker of the user's own pool may have no children
        return None
    threads = {"OMP_NUM_THREADS": str(max(CORES - 1, 1))}
    try:
        return ProcessPoolExecutor(1, initializer=_start_worker, initargs=[from_parent], env=threads)
    except (OSError, NotImplementedError):  # the system has no semaphores
        return None


def _start_worker(from_parent: Connection) -> None:
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the first process to handle
    Thread(target=_exit_when_closed, args=[from_parent], daemon=True).start()


def _exit_when_closed(from_parent: Connection) -> None:
    """A parent that a signal ends has no chance to stop this process, but the system closes its pipes."""
    try:
        from_parent.recv_bytes()
    finally:
        os._exit(1)
