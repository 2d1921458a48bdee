"""Opens packed and plain files, and names the file in whatever goes wrong."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from autoalign.errors import AutoAlignError

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def unpacked_name(path: Path) -> Path:
    """The lower-case name of the file, less the extension of its compression."""
    name = Path(path.name.lower())
    return name.with_suffix("") if name.suffix in _OPENERS else name


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            yield stream
    except EOFError as error:
        raise AutoAlignError(f"{path}: the compressed file is cut short") from error
    except (OSError, lzma.LZMAError, zlib.error) as error:
        raise AutoAlignError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    except UnicodeDecodeError as error:
        raise AutoAlignError(f"{path}: not UTF-8 text; save it as UTF-8") from error


@contextmanager
def open_text(path: Path, errors: str = "strict", newline: str | None = None) -> Iterator[TextIO]:
    with open_bytes(path) as stream:
        yield io.TextIOWrapper(stream, encoding="utf-8-sig", errors=errors, newline=newline)
