"""Writing files so that a crash never leaves half of one."""

import os
import signal
import stat
import tempfile
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from autoalign.errors import AutoAlignError

PathLike = str | os.PathLike[str]

_TERMINATIONS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only once it is whole and on disk."""
    final = path.resolve()
    draft = final.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with _removed_on_termination(draft):
            with draft.open("xb") as stream:
                if final.exists():
                    draft.chmod(stat.S_IMODE(final.stat().st_mode))
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(final)
    except OSError as error:
        raise AutoAlignError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def _removed_on_termination(draft: Path) -> Iterator[None]:
    """Deletes the draft on SIGTERM and the like, which would end the process with no clean-up."""

    def terminate(number: int, _: object) -> None:
        try:
            draft.unlink(missing_ok=True)
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    may_handle = threading.current_thread() is threading.main_thread()
    unhandled = [number for number in _TERMINATIONS if may_handle and signal.getsignal(number) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, terminate)
    try:
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)


def write_text(path: Path, parts: Iterable[str]) -> None:
    with replacing(path) as stream:
        stream.writelines(part.encode() for part in parts)


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse outputs that cannot be written, or that would destroy an input or each other."""
    existing = [path for path in inputs if path.exists()]
    seen = set()
    for output in outputs:
        if Path(os.path.realpath(output)).is_symlink():
            raise AutoAlignError(f"cannot write {output}: it is a loop of symbolic links")
        if output.resolve() in seen:
            raise AutoAlignError(f"{output} is named as an output twice")
        seen.add(output.resolve())
        if output.exists() and any(output.samefile(path) for path in existing):
            raise AutoAlignError(f"{output} is an input, and is never overwritten: choose another output")
        if output.exists() and not (output.is_file() and os.access(output, os.W_OK)):
            raise AutoAlignError(f"cannot write {output}: it is not a writable file")
        _probe(output.resolve().parent, output)


def check_folder(folder: Path) -> None:
    """Refuse a folder that can be neither written to nor made."""
    _probe(next(path for path in (folder.resolve(), *folder.resolve().parents) if path.exists()), folder)


def _probe(folder: Path, output: Path) -> None:
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise AutoAlignError(f"cannot write {output}: {error.strerror}") from error
