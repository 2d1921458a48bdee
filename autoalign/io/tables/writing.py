"""Writes tables for spreadsheets and data frames."""

import errno
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from autoalign.errors import AutoAlignError
from autoalign.io.files import replacing
from autoalign.io.tables.cells import MAY_NEED_ESCAPE, as_id, as_text

if TYPE_CHECKING:
    import polars

Texts = Mapping[str, Sequence[str | None]]  # by the name of their column

TABLE_EXTENSIONS = (".csv", ".tsv", ".parquet")


def check_table(path: Path) -> None:
    if path.suffix.lower() not in TABLE_EXTENSIONS:
        raise AutoAlignError(f"{path}: the extension must name a table: {', '.join(TABLE_EXTENSIONS)}")


def text_frame(columns: Texts) -> "polars.DataFrame":
    import polars as pl

    return pl.DataFrame(dict(columns), schema=dict.fromkeys(columns, pl.String))


def write_frame(path: Path, frame: "polars.DataFrame", ids: Collection[str] = ()) -> None:
    """Writes CSV, TSV or Parquet. `ids` are the columns that must read back exactly as a file of links."""
    write_frames(path, iter([frame]), ids)


def write_frames(path: Path, frames: Iterator["polars.DataFrame"], ids: Collection[str] = ()) -> None:
    """As `write_frame`, for a table that comes in one or more batches."""
    import polars as pl

    check_table(path)
    with replacing(path) as stream:
        if path.suffix.lower() == ".parquet":
            return _write_parquet(stream, frames)
        separator = "," if path.suffix.lower() == ".csv" else "\t"
        for number, frame in enumerate(frames):
            texts = (column for column in frame if column.dtype == pl.String)
            guarded = frame.with_columns(_guarded(text, as_id if text.name in ids else as_text) for text in texts)
            stream.write(guarded.write_csv(separator=separator, include_header=not number).encode())


def _write_parquet(stream: BinaryIO, frames: Iterator["polars.DataFrame"]) -> None:
    from polars.exceptions import ComputeError
    from polars.io.plugins import register_io_source

    first = next(frames)
    try:
        register_io_source(lambda *_: chain([first], frames), schema=first.schema).sink_parquet(stream)
    except ComputeError as error:  # Polars wraps the cause of a failed write, such as a full disk
        raise OSError(errno.EIO, str(error).rpartition("IO error: ")[2]) from error


def _guarded(column: "polars.Series", escape: Callable[[str], str]) -> "polars.Series":
    """The column with `escape` applied, only to the few cells that may need it."""
    suspects = column.str.contains(MAY_NEED_ESCAPE).arg_true()
    return column.clone().scatter(suspects, list(map(escape, column.gather(suspects)))) if len(suspects) else column
