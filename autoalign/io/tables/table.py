"""A table of any format, with its cells as text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import polars as pl

from autoalign.errors import AutoAlignError
from autoalign.io.tables.cells import NULL

SEVERAL_VALUES = "; "  # stands between the values of one cell


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pl.DataFrame  # columns of strings or of lists of strings, with null for an empty cell
    positions: pl.Series  # where the user finds each row, counted in `unit`
    unit: str = "row"
    primary_key: str | None = None  # the column of ids, if the format declares one
    index_column: str | None = None  # the unnamed column in which a data frame kept its ids
    references: dict[str, tuple[str, str | None]] = field(default_factory=dict)  # declared: a table and its column

    @classmethod
    def of_columns(cls, name: str, columns: Sequence[pl.Series], height: int, unit: str = "row") -> Self:
        names = column_names(column.name for column in columns)
        frame = pl.DataFrame(dict(zip(names, map(blanks_as_null, columns), strict=True)))
        return cls(name, frame, pl.int_range(1, height + 1, eager=True), unit)

    @property
    def height(self) -> int:
        return len(self.positions)

    @property
    def columns(self) -> list[str]:
        return self.frame.columns

    def place(self, row: int) -> str:
        """Where the user finds the row, such as "line 7"."""
        return f"{self.unit} {self.positions[row]}"

    def fault(self, cause: str, row: int | None = None) -> AutoAlignError:
        return AutoAlignError(f"{self.name}{'' if row is None else ', ' + self.place(row)}: {cause}")

    def texts(self, name: str) -> pl.Series:
        """One text, or null, for each row."""
        column = self.frame[name]
        return column.list.join(SEVERAL_VALUES) if column.dtype == pl.List else column

    def cells(self, name: str) -> pl.DataFrame:
        """Each value of a column with the position of its row, as `row` and `text`. "N/A" and the like are none."""
        cells = self.frame[name].to_frame("text").with_row_index("row")
        cells = (cells.explode("text") if cells["text"].dtype == pl.List else cells).drop_nulls()
        cells = cells.with_columns(pl.col("text").str.strip_chars())
        filled = cells.filter(~pl.col("text").str.contains(f"^(?:{NULL.pattern})$"))
        # Among codes of countries or continents, NA is one.
        is_code = pl.col("text").str.contains("^[A-Z]{2}$")
        return cells.filter(is_code) if len(filled) and filled.select(is_code.all()).item() else filled

    def is_unique(self, name: str) -> bool:
        """Whether each row has a value of its own in the column."""
        texts = self.texts(name)
        return not texts.has_nulls() and texts.n_unique() == self.height

    def without(self, names: Iterable[str | None]) -> Self:
        dropped = set(names)
        return replace(self, frame=pl.DataFrame([column for column in self.frame if column.name not in dropped]))

    def column_called(self, names: Sequence[str]) -> str | None:
        """The first of the names that a column has, as it is given or else in another case."""
        spellings = {name.casefold(): name for name in reversed(self.columns)}
        found = (name if name in self.columns else spellings.get(name.casefold()) for name in names)
        return next(filter(None, found), None)


def column_names(header: Iterable[str]) -> list[str]:
    """A name of its own for each column."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)


def blanks_as_null(column: pl.Series) -> pl.Series:
    return column if column.dtype == pl.List else column.set(column.str.strip_chars() == "", None)


def as_lists(values: pl.Series, rows: pl.Series, height: int) -> pl.Series:
    """A column of lists, given each value and the position of its row."""
    cells = pl.DataFrame({"row": rows.cast(pl.UInt32), "text": blanks_as_null(values)})
    cells = cells.explode("text") if values.dtype == pl.List else cells
    lists = cells.drop_nulls().group_by("row").agg("text")
    all_rows = pl.int_range(height, dtype=pl.UInt32, eager=True).to_frame("row")
    return all_rows.join(lists, on="row", how="left", maintain_order="left")["text"].alias(values.name)
