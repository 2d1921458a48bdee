"""Finds the primary and foreign keys of related tables that do not declare them.

A foreign key is an inclusion dependency: nearly all of a column's values occur in a unique column of some table.
Small numbers are included in any column of running numbers, so they need a telling name or an even spread as well.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from autoalign.core.text import spaced
from autoalign.io.tables.ids import KeyedTable
from autoalign.io.tables.table import Table

_KEY_WORDS = ("id", "key", "code", "no", "nr", "number", "ref", "fk", "uuid")
_LEAST_INCLUDED = 0.9  # of a column's distinct values; exports have some dangling references
_FEWEST_UNNAMED_NUMBERS = 13  # fewer distinct numbers may be ratings or months
_LEAST_CHANCE_OF_GAP = 0.01


@dataclass(frozen=True)
class ForeignKey:
    table: str
    column: str
    parent: str
    parent_column: str
    is_declared: bool = False

    def __str__(self) -> str:
        origin = "declared" if self.is_declared else "found from the values"
        return f"{self.table}.{self.column} refers to {self.parent}.{self.parent_column} ({origin})"


def primary_key(name: str, table: Table, given: Sequence[str]) -> str | None:
    """A related table's column of ids. A given name counts only where it is unique, since foreign keys share it."""
    for column in filter(None, (table.column_called([one]) for one in given)):
        if table.is_unique(column):
            return column
    if usual := table.column_called([table.primary_key or "id"]):
        return usual
    named = [column for column in table.columns if _is_key_name(column) and _stem(column) == _stem(name)]
    first = [column for column in table.columns[:1] if _is_key_name(column)]
    return next(filter(table.is_unique, named + first), None)


def foreign_keys(tables: Mapping[str, KeyedTable]) -> list[ForeignKey]:
    """The declared foreign keys, or if there are none, those that the values show."""
    if len(tables) == 1 and not next(iter(tables.values())).table.references:
        return []
    return list(_declared(tables)) or list(_found(tables))


def key_values(table: Table, column: str) -> pl.DataFrame:
    """A column's `cells` as they are matched. One missing value makes pandas write 7 as 7.0."""
    return table.cells(column).with_columns(pl.col("text").str.replace(r"^(\d+)\.0$", "$1"))


def _declared(tables: Mapping[str, KeyedTable]) -> Iterator[ForeignKey]:
    names = {name.casefold(): name for name in tables}
    for name, keyed in tables.items():
        for column, (written, parent_column) in keyed.table.references.items():
            if parent := names.get(written.casefold()):
                table = tables[parent].table
                if referred := table.column_called([parent_column]) if parent_column else table.primary_key:
                    yield ForeignKey(name, column, parent, referred, is_declared=True)


def _found(tables: Mapping[str, KeyedTable]) -> Iterator[ForeignKey]:
    values = {
        (name, column): key_values(keyed.table, column)["text"].unique()
        for name, keyed in tables.items()
        for column in keyed.table.columns
    }
    unique = {
        (name, column)
        for name, column in values
        if column == tables[name].id_column or tables[name].table.is_unique(column)
    }
    for child, held in values.items():
        candidates = [ForeignKey(*child, *parent) for parent in sorted(unique - {child}) if len(held)]
        fits = {
            key: _fit(key, tables, held, values[key.parent, key.parent_column], child in unique) for key in candidates
        }
        if fitting := {key: fit for key, fit in fits.items() if fit}:
            yield max(fitting, key=fitting.__getitem__)


def _fit(
    key: ForeignKey, tables: Mapping[str, KeyedTable], held: pl.Series, keys: pl.Series, is_unique: bool
) -> tuple[bool, bool, float] | None:
    """None if it is no key. Else whether it is named for the parent, whether it refers to ids, and its coverage."""
    is_own_id, to_ids = key.column == tables[key.table].id_column, key.parent_column == tables[key.parent].id_column
    is_named = key.table != key.parent and _ends_with(_stem(key.column), _stem(key.parent))
    if not is_own_id and key.table != key.parent and (to_ids or not is_unique):
        is_named |= key.column.casefold() == key.parent_column.casefold() and bool(_stem(key.column))
    if not is_named and (is_own_id or not to_ids):
        return None
    is_held = keys.is_in(held.implode())
    if is_held.sum() < _LEAST_INCLUDED * len(held):
        return None
    numbers = keys.cast(pl.Int64, strict=False)
    if not is_named and not numbers.has_nulls():
        is_plausible = _is_key_name(key.column) or (len(held) >= _FEWEST_UNNAMED_NUMBERS and not is_unique)
        if not is_plausible or not _is_spread(is_held.gather(numbers.arg_sort()).to_numpy()):
            return None
    return is_named, to_ids, int(is_held.sum()) / len(keys)


def _is_spread(is_held: np.ndarray) -> bool:
    """Whether the keys in use, in order, could be a random sample of all. Counts and ages fill only one stretch.

    Among k of n keys drawn at random, a gap of g unused ones has a chance of at most (k + 1)(1 - k/n)^g.
    """
    used = np.flatnonzero(is_held)
    longest_gap = np.diff(used, prepend=-1, append=len(is_held)).max() - 1
    return bool((len(used) + 1) * (1 - len(used) / len(is_held)) ** longest_gap >= _LEAST_CHANCE_OF_GAP)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", spaced(name.rpartition("/")[2], split_humps=True).casefold())


def _is_key_name(column: str) -> bool:
    return _words(column)[-1:] in (["id"], ["key"], ["uuid"], ["fk"]) or _words(column)[:1] == ["id"]


def _stem(name: str) -> list[str]:
    """The words of a name, cut so that singular and plural are alike: "categories" and "CategoryID" are "categor"."""
    return [re.sub("(ies|es|s|e|y)$", "", word) or word for word in _words(name) if word not in _KEY_WORDS]


def _ends_with(words: list[str], ending: list[str]) -> bool:
    return bool(ending) and words[-len(ending) :] == ending
