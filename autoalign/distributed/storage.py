"""Tables that are too large for one process, hash-partitioned in a shared folder."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from autoalign.io.files import check_folder

_OFFSET = np.dtype("<i8")


@dataclass(frozen=True)
class Shuffle:
    """A table in parts. Any task may add rows to any part, and a later task reads one part.

    It is a sort-based shuffle: each writer makes one file, of an index of offsets and then its rows for each part.
    """

    folder: Path
    parts: range

    def write(self, writer: int, rows: pl.DataFrame, by: str) -> None:
        """Rows with the same number in the column `by` go to the same part."""
        placed = rows.with_columns(part=pl.col(by) % len(self.parts))
        pieces = placed.partition_by("part", as_dict=True, include_key=False)
        pieces[len(self.parts),] = rows.clear()  # after the last part: the columns of one that gets no rows
        offsets = np.zeros(len(self.parts) + 2, _OFFSET)
        with (self.folder / str(writer)).open("wb") as file:
            offsets[0] = file.seek(offsets.nbytes)
            for (part,), piece in sorted(pieces.items()):
                offsets[part + 1] = file.write(piece.write_ipc(None, compression="lz4").getbuffer())
            file.seek(0)
            file.write(offsets.cumsum(dtype=_OFFSET).tobytes())

    def read(self, part: int) -> pl.DataFrame:
        files = sorted(self.folder.iterdir())
        pieces = [piece for file in files if (piece := _piece(file, part))]
        return pl.concat(map(pl.read_ipc, pieces or [_piece(files[0], len(self.parts))]))


def _piece(path: Path, part: int) -> bytes:
    with path.open("rb", buffering=2 * _OFFSET.itemsize) as file:
        file.seek(part * _OFFSET.itemsize)
        start, end = np.frombuffer(file.read(2 * _OFFSET.itemsize), _OFFSET).tolist()
        file.seek(start)
        return file.read(end - start)


@dataclass(frozen=True)
class Workspace:
    folder: Path
    parts: int  # enough that a worker can hold one part of any table

    def shuffle(self, parts: int | None = None) -> Shuffle:
        return Shuffle(Path(tempfile.mkdtemp(dir=self.folder)), range(parts or self.parts))

    @contextmanager
    def scratch(self) -> Iterator["Workspace"]:
        """A workspace whose tables are deleted at the end of the block."""
        with tempfile.TemporaryDirectory(dir=self.folder, ignore_cleanup_errors=True) as folder:
            yield Workspace(Path(folder), self.parts)


class RunFolder:
    """A temporary folder that lasts until nothing refers to this object, or the program ends."""

    def __init__(self, parent: Path) -> None:
        check_folder(parent)
        parent.mkdir(parents=True, exist_ok=True)
        self.path = Path(tempfile.mkdtemp(prefix=".autoalign-", dir=parent)).absolute()
        self.delete = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
