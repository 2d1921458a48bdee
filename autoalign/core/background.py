"""One call in a process of its own, for work that holds the interpreter's lock.

multiprocessing would run a user's script again, and refuses to start from within one of its own pools.
"""

import gc
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from subprocess import DEVNULL, Popen
from tempfile import TemporaryFile
from typing import Any, TypeVar

from autoalign.core.packing import name_of, named, pack, unpack
from autoalign.core.parallel import CORES

Result = TypeVar("Result")

_log = logging.getLogger("autoalign")


@contextmanager
def in_background(work: Callable[..., Result], *arguments: Any) -> Iterator[Callable[[], Result]]:
    """Starts a function of this package on plain data, and gives a function that waits for its result.

    A call that fails there is made again here, so that its error is raised as any other is.
    """

    def wait() -> Result:
        if process.wait():
            return work(*arguments)
        reply.seek(0)
        result, warnings = unpack(reply)
        for warning in warnings:
            _log.warning("%s", warning)
        return result

    command = [sys.executable, "-P", "-m", __name__, name_of(work)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": str(max(CORES - 1, 1))}
    with TemporaryFile() as request, TemporaryFile() as reply:  # a pipe would make each process wait for the other
        pack(arguments, request)
        request.seek(0)
        with Popen(command, stdin=request, stdout=reply, stderr=DEVNULL, env=environment) as process:
            request.close()
            try:
                yield wait
            finally:
                process.kill()


def _serve(name: str) -> None:
    logged = BufferingHandler(sys.maxsize)
    _log.addHandler(logged)
    result = named(name)(*unpack(sys.stdin.buffer))
    pack((result, [record.getMessage() for record in logged.buffer]), sys.stdout.buffer)
    sys.stdout.flush()
    os._exit(0)  # freeing millions of objects one by one would keep the first process waiting


if __name__ == "__main__":
    gc.disable()
    _serve(sys.argv[1])
