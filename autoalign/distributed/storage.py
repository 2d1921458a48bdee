"""Tables that are too large for one process, hash-partitioned into files of a shared folder."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl


@dataclass(frozen=True)
class Shuffle:
    """A table in parts. Any task may add rows to any part, and a later task reads one part."""

    folder: Path
    parts: range

    def write(self, writer: int, rows: pl.DataFrame, by: str) -> None:
        """Rows with the same number in the column `by` go to the same part."""
        rows.clear().write_ipc(self.folder / f"{writer}.empty")  # for the columns of a part that gets no rows
        placed = rows.with_columns(part=pl.col(by) % len(self.parts))
        for (part,), piece in placed.partition_by("part", as_dict=True, include_key=False).items():
            (self.folder / str(part)).mkdir(exist_ok=True)
            piece.write_ipc(self.folder / str(part) / str(writer), compression="lz4")

    def read(self, part: int) -> pl.DataFrame:
        files = sorted(self.folder.glob(f"{part}/*")) or [next(self.folder.glob("*.empty"))]
        return pl.concat(pl.read_ipc(file.read_bytes()) for file in files)


@dataclass(frozen=True)
class Workspace:
    folder: Path
    parts: int  # enough that a worker can hold one part of any table

    def shuffle(self, parts: int | None = None) -> Shuffle:
        return Shuffle(Path(tempfile.mkdtemp(dir=self.folder)), range(parts or self.parts))

    @contextmanager
    def scratch(self) -> Iterator["Workspace"]:
        """A workspace whose tables are deleted at the end of the block."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        yield Workspace(folder, self.parts)
        shutil.rmtree(folder)
