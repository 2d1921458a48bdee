"""The files in a ZIP or tar archive, as streams. Nothing is unpacked to disk."""

import io
import tarfile
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import IO, cast

from autoalign.errors import AutoAlignError
from autoalign.io.streams import File, Member, open_bytes, unpacked_name

_SMALL = 1 << 24


def is_archive(file: File) -> bool:
    return unpacked_name(file).suffix in (".zip", ".tar", ".tgz")


def members(archive: File) -> Iterator[Member]:
    """The archive's regular files, less the hidden ones. Each can be read until the next is asked for."""
    with open_bytes(archive) as stream:
        for member in (_of_zip if unpacked_name(archive).suffix == ".zip" else _of_tar)(archive, stream):
            if not any(part.startswith((".", "__MACOSX")) and part != ".." for part in member.path.parts):
                yield member


def _of_zip(archive: File, stream: IO[bytes]) -> Iterator[Member]:
    with zipfile.ZipFile(stream) as packed:

        def open_entry(entry: zipfile.ZipInfo) -> IO[bytes]:
            try:
                return packed.open(entry)
            except RuntimeError as error:  # a password, or an unknown way of packing
                cause = "it needs a password" if "password" in str(error) else error
                raise AutoAlignError(f"{archive}/{entry.filename}: {cause}; unpack it first") from error

        for entry in packed.infolist():
            if not entry.is_dir():
                yield Member(archive, PurePosixPath(entry.filename), partial(open_entry, entry))


def _of_tar(archive: File, stream: IO[bytes]) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r:") as packed:

        def open_entry(entry: tarfile.TarInfo) -> IO[bytes]:
            return cast(IO[bytes], packed.extractfile(entry))

        for entry in filter(tarfile.TarInfo.isfile, packed):
            # Readers open a file more than once, and each step back decompresses the archive from its start.
            if entry.size < _SMALL:
                yield Member(archive, PurePosixPath(entry.name), partial(io.BytesIO, open_entry(entry).read()))
            else:
                yield Member(archive, PurePosixPath(entry.name), partial(open_entry, entry))
        # tarfile takes a missing or damaged header for the end, which two blocks of zeros should mark.
        rest = stream.read(1 << 24)
        if not rest or any(rest):
            raise AutoAlignError(f"{archive}: the archive is cut short or damaged")
