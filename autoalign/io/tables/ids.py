"""Gives each row of a table an id that stays with it when rows are sorted, added or removed."""

from collections import Counter
from dataclasses import dataclass
from hashlib import blake2b

import polars as pl

from autoalign.core.graph import DERIVED_ID_PREFIX
from autoalign.io.tables.table import Table
from autoalign.settings import Settings

_ADVICE = "name another column with --id-column, or rename this one to have ids made from the rows' cells"
_DIGEST_BYTES = 8


@dataclass(frozen=True, eq=False)
class KeyedTable:
    """A table with an id for each row."""

    table: Table
    id_column: str | None  # none if the ids were made
    ids: pl.Series


class RowIds:
    """Names the rows of one table, which may come in parts."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._rows = 0
        self._uses: Counter[str] = Counter()

    def keyed(self, table: Table, column: str | None = None) -> KeyedTable:
        """The table with its ids. `column` overrules the usual choice of the id column."""
        column = column or table.column_called([*self._settings.id_column, table.primary_key or "id"])
        if column is None and table.index_column and table.is_unique(table.index_column):
            column = table.index_column
        if column:
            ids = _stated_ids(table, column)
        elif self._settings.number_rows:
            ids = (pl.int_range(1, table.height + 1, eager=True) + self._rows).cast(pl.String)
        else:
            ids = pl.Series(list(map(self._derived_id, _contents(table))), dtype=pl.String)
        self._rows += table.height
        return KeyedTable(table, column, ids.alias("id"))

    def _derived_id(self, content: str) -> str:
        """A hash of the row. Identical rows are interchangeable, so they are told apart by a count."""
        digest = DERIVED_ID_PREFIX + blake2b(content.encode(), digest_size=_DIGEST_BYTES).hexdigest()
        self._uses[digest] = uses = self._uses.get(digest, 0) + 1
        return digest if uses == 1 else f"{digest}-{uses}"


def _contents(table: Table) -> list[str]:
    """Each row's filled cells with their columns' names, whatever the order of the columns. Saved ids depend on it."""
    cells = [f"{name}\x1f" + table.texts(name).str.strip_chars() for name in sorted(table.columns)]
    if not cells:
        return [""] * table.height
    return pl.select(pl.concat_str(map(pl.lit, cells), separator="\x1e", ignore_nulls=True)).to_series().to_list()


def _stated_ids(table: Table, column: str) -> pl.Series:
    ids = table.texts(column)
    if ids.has_nulls():
        raise table.fault(
            f"the row has no id in the column {column!r}: give it one, {_ADVICE}", ids.is_null().arg_max()
        )
    if not table.is_unique(column):
        # A row that is repeated whole says nothing new.
        rows = pl.DataFrame(list(map(table.texts, table.columns)))
        clashes = rows.to_struct().is_first_distinct() & ~ids.is_first_distinct()
        for row in clashes.arg_true().head(1):
            first = table.place((ids == ids[row]).arg_true()[0])
            cause = f"the id {ids[row]!r} in the column {column!r} is also that of {first}"
            raise table.fault(f"{cause}: give each row its own, {_ADVICE}", row)
    return ids
