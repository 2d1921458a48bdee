"""Writes tables for spreadsheets and data frames."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from autoalign.errors import AutoAlignError
from autoalign.io.files import replacing
from autoalign.io.tables.cells import as_id, as_text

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
    """`ids` are the columns that must read back exactly as a file of links."""
    import polars as pl

    check_table(path)
    with replacing(path) as stream:
        if path.suffix.lower() == ".parquet":
            frame.write_parquet(stream)
            return
        guarded = [
            pl.Series(name, [cell and (as_id if name in ids else as_text)(cell) for cell in frame[name]], pl.String)
            for name, kind in frame.schema.items()
            if kind == pl.String
        ]
        separator = "," if path.suffix.lower() == ".csv" else "\t"
        stream.write(frame.with_columns(guarded).write_csv(separator=separator).encode())
