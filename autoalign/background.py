"""One call in a process of its own, for work that holds the interpreter's lock.

multiprocessing would run a user's script again, and refuses to start from within one of its own pools.
"""

import gc
import logging
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from logging.handlers import BufferingHandler
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryFile
from typing import TypeVar

from autoalign.parallel import CORES

Result = TypeVar("Result")

_log = logging.getLogger("autoalign")


@contextmanager
def in_background(call: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Starts the call, and gives a function that waits for its result.

    A call that fails there is made again here, so that its error is raised as any other is.
    """
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": str(max(CORES - 1, 1))}
    with TemporaryFile() as request:  # a pipe would block until the process has started
        pickle.dump(call, request, pickle.HIGHEST_PROTOCOL)
        request.seek(0)
        command = [sys.executable, "-P", "-m", __name__]
        process = Popen(command, stdin=request, stdout=PIPE, stderr=DEVNULL, env=environment)

    @cache
    def wait() -> Result:
        assert process.stdout
        try:
            result, warnings = pickle.load(process.stdout)
        except (EOFError, pickle.UnpicklingError):
            return call()
        for warning in warnings:
            _log.warning("%s", warning)
        return result

    with process:
        try:
            yield wait
        finally:
            process.kill()


def _serve() -> None:
    logged = BufferingHandler(sys.maxsize)
    _log.addHandler(logged)
    result = pickle.load(sys.stdin.buffer)()
    warnings = [record.getMessage() for record in logged.buffer]
    pickle.dump((result, warnings), sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
    sys.stdout.flush()
    os._exit(0)  # freeing millions of objects one by one would keep a core busy


if __name__ == "__main__":
    gc.disable()
    _serve()
