"""Opens packed and plain files, and names the file in whatever goes wrong."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any, TextIO

from autoalign.errors import AutoAlignError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


@dataclass(frozen=True)
class Member:
    """A file in an archive."""

    archive: "File"
    path: PurePosixPath
    opener: Callable[[], IO[bytes]]

    @property
    def name(self) -> str:
        return self.path.name

    def __str__(self) -> str:
        return f"{self.archive}/{self.path}"


File = Path | Member


def _open_zstd(stream: IO[bytes]) -> Any:
    """Large dumps are packed with `zstd --long`, whose window is past the default limit."""
    return zstd.open(stream, options={zstd.DecompressionParameter.window_log_max: 31})


_COMPRESSIONS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstd,
}
_OPENERS: dict[str, Callable[..., Any]] = _COMPRESSIONS | {".tgz": gzip.open}


def unpacked_name(file: File) -> Path:
    """The lower-case name of the file, less the extension of its compression."""
    name = Path(file.name.lower())
    return name.with_suffix("") if name.suffix in _COMPRESSIONS else name


def base_iri(file: File) -> str:
    return Path(str(file)).absolute().as_uri()


@contextmanager
def open_bytes(file: File) -> Iterator[IO[bytes]]:
    unpack = _OPENERS.get(Path(file.name.lower()).suffix, nullcontext)
    try:
        with file.opener() if isinstance(file, Member) else file.open("rb") as packed, unpack(packed) as stream:
            yield stream
    except EOFError as error:
        raise AutoAlignError(f"{file}: the compressed file is cut short") from error
    except (zipfile.BadZipFile, tarfile.TarError) as error:
        raise AutoAlignError(f"{file}: the archive is cut short or damaged ({error})") from error
    except (OSError, lzma.LZMAError, zlib.error, zstd.ZstdError) as error:
        raise AutoAlignError(f"{file}: {getattr(error, 'strerror', None) or error}") from error
    except UnicodeDecodeError as error:
        raise AutoAlignError(f"{file}: not UTF-8 text; save it as UTF-8") from error


@contextmanager
def open_text(file: File, errors: str = "strict", newline: str | None = None) -> Iterator[TextIO]:
    with open_bytes(file) as stream:
        yield io.TextIOWrapper(stream, encoding="utf-8-sig", errors=errors, newline=newline)
