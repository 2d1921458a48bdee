"""Writes tables for spreadsheets and data frames."""

import io
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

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
    import polars as pl

    check_table(path)
    # Polars hides the cause of a failed write, such as a full disk, so it writes to memory.
    data = io.BytesIO()
    if path.suffix.lower() == ".parquet":
        frame.write_parquet(data)
    else:
        guarded = (
            _guarded(column, as_id if column.name in ids else as_text) for column in frame if column.dtype == pl.String
        )
        frame.with_columns(guarded).write_csv(data, separator="," if path.suffix.lower() == ".csv" else "\t")
    with replacing(path) as stream:
        stream.write(data.getbuffer())


def _guarded(column: "polars.Series", escape: Callable[[str], str]) -> "polars.Series":
    """The column with `escape` applied, only to the few cells that may need it."""
    suspects = column.str.contains(MAY_NEED_ESCAPE).arg_true()
    return column.clone().scatter(suspects, list(map(escape, column.gather(suspects)))) if len(suspects) else column
