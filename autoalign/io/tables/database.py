"""One table, or several related ones, as a graph: rows are nodes, columns predicates and foreign keys edges."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from urllib.parse import quote

import numpy as np
import polars as pl

from autoalign.core.arrays import Ints, sorted_rows
from autoalign.core.graph import DERIVED_ID_PREFIX, Graph, column_predicate
from autoalign.core.strings import factorise
from autoalign.core.vocabulary import RDF, STRING
from autoalign.errors import AutoAlignError, some_of
from autoalign.io.rdf.dataset import Dataset, Literal, Quad, Triple
from autoalign.io.tables.ids import KeyedTable, RowIds
from autoalign.io.tables.keys import ForeignKey, foreign_keys, key_values, primary_key
from autoalign.io.tables.table import Table
from autoalign.settings import Settings

_TYPE = RDF + "type"
_TABLE_PREFIX = "urn:autoalign:table:"
_MOST_COLUMNS_NAMED = 20
# `row` counts through all tables. `value` is a literal's text, and `other_row` the end of an edge.
_ATTRIBUTES = pl.Schema({"row": pl.UInt32, "predicate": pl.UInt32, "value": pl.String})
_EDGES = pl.Schema({"row": pl.UInt32, "predicate": pl.UInt32, "other_row": pl.UInt32})


class Database:
    def __init__(self, name: str, tables: Mapping[str, KeyedTable]) -> None:
        self.name, self.tables = name, tables
        self.keys = foreign_keys(tables)

    @classmethod
    def of(cls, name: str, tables: Mapping[str, Table], settings: Settings) -> "Database":
        filled = {table_name: table for table_name, table in tables.items() if table.height}
        if not filled:
            raise AutoAlignError(f"{name}: it has no rows, so there is nothing to compare")
        keyed = {
            table_name: RowIds(settings).keyed(
                table, primary_key(table_name, table, settings.id_column) if len(filled) > 1 else None
            )
            for table_name, table in filled.items()
        }
        return cls(name, keyed)

    @cached_property
    def ids(self) -> pl.Series:
        """The ids of all rows. They are TABLE/ID throughout a table that shares any id with another."""
        if len(self.tables) == 1:
            return next(iter(self.tables.values())).ids
        every = pl.concat(keyed.ids.unique() for keyed in self.tables.values())
        shared = every.filter(every.is_duplicated()).implode()
        return pl.concat(
            (f"{name}/" + keyed.ids).alias("id") if keyed.ids.is_in(shared).any() else keyed.ids
            for name, keyed in self.tables.items()
        )

    @property
    def id_columns(self) -> list[str]:
        return [keyed.id_column for keyed in self.tables.values() if keyed.id_column]

    def graph(self, compare_ids: bool = False) -> Graph:
        compare_ids &= bool(self.id_columns)
        predicates, attributes, edges = self._triples(with_ids=compare_ids)
        nodes, node_of = _numbered(self.ids)
        values, literals = _numbered(attributes["value"])
        has_derived_ids = len(self.tables) == 1 and not self.id_columns and nodes[0].startswith(DERIVED_ID_PREFIX)
        return Graph(
            nodes=nodes,
            iri_count=len(nodes),
            predicates=predicates,
            values=values,
            tags=[STRING] * len(values),
            edges=sorted_rows(node_of[edges["row"]], edges["predicate"].to_numpy(), node_of[edges["other_row"]]),
            attributes=sorted_rows(node_of[attributes["row"]], attributes["predicate"].to_numpy(), literals),
            opaque_ids=not compare_ids,
            id_column=next(iter(self.id_columns), None),
            id_columns=tuple(self.id_columns),
            columns=[column_predicate(name) for keyed in self.tables.values() for name in keyed.table.columns],
            row_numbers=(np.argsort(node_of) + 1).tolist() if has_derived_ids else [],
            notes=tuple(self._notes()),
        )

    def dataset(self, space: str) -> Dataset:
        """The tables as RDF, for a merged graph. `space` keeps the rows' IRIs apart from those of other inputs."""
        predicates, attributes, edges = self._triples(with_ids=True)
        iris = [row_iri(space, id) for id in self.ids]

        def term(predicate: int, text: str) -> str | Literal:
            return _TABLE_PREFIX + quote(text, safe="") if predicates[predicate] == _TYPE else Literal(text, STRING)

        triples = [Triple(iris[row], predicates[at], term(at, text)) for row, at, text in attributes.iter_rows()]
        triples += [Triple(iris[row], predicates[at], iris[other]) for row, at, other in edges.iter_rows()]
        return Dataset(map(Quad, triples))

    def _triples(self, with_ids: bool) -> tuple[list[str], pl.DataFrame, pl.DataFrame]:
        """The predicates in use, in order, and the triples with a literal and between rows."""
        columns = [(predicate, cells) for predicate, cells in self._columns(with_ids) if len(cells)]
        number = {predicate: at for at, predicate in enumerate(sorted({predicate for predicate, _ in columns}))}
        parts = [cells.with_columns(predicate=pl.lit(number[predicate], pl.UInt32)) for predicate, cells in columns]

        def stacked(schema: pl.Schema, column: str) -> pl.DataFrame:
            return pl.concat([schema.to_frame(), *(part.select(schema.names()) for part in parts if column in part)])

        return list(number), stacked(_ATTRIBUTES, "value"), stacked(_EDGES, "other_row")

    def _columns(self, with_ids: bool) -> Iterator[tuple[str, pl.DataFrame]]:
        """Each predicate with its `row` and either `value` or `other_row`."""
        keys = {(key.table, key.column): key for key in self.keys}
        for name, keyed in self.tables.items():
            row = pl.col("row") + self._first_rows[name]
            if len(self.tables) > 1:
                yield _TYPE, keyed.ids.to_frame().with_row_index("row").select(row, value=pl.lit(name))
            for column in keyed.table.columns:
                predicate = column_predicate(column)
                if key := keys.get((name, column)):
                    found = key_values(keyed.table, column).join(self._referred(key), on="text", how="left")
                    yield predicate, found.drop_nulls().select(row, "other_row")
                    yield predicate, found.filter(pl.col("other_row").is_null()).select(row, value="text")
                elif column != keyed.id_column:
                    yield predicate, keyed.table.cells(column).select(row, value="text")
                elif with_ids:
                    yield predicate, keyed.ids.to_frame("value").with_row_index("row").select(row, "value")

    def _referred(self, key: ForeignKey) -> pl.DataFrame:
        cells = key_values(self.tables[key.parent].table, key.parent_column)
        return cells.select("text", other_row=pl.col("row") + self._first_rows[key.parent])

    @cached_property
    def _first_rows(self) -> dict[str, int]:
        heights = [keyed.table.height for keyed in self.tables.values()]
        return {name: sum(heights[:at]) for at, name in enumerate(self.tables)}

    def _notes(self) -> Iterator[str]:
        for name, keyed in self.tables.items():
            columns = [f"{column} (ids)" if column == keyed.id_column else column for column in keyed.table.columns]
            of_table = f" of {name}" if len(self.tables) > 1 else ""
            yield f"Columns{of_table}: {some_of(columns, _MOST_COLUMNS_NAMED)}."
        yield from (f"Key: {key}." for key in self.keys)


def row_iri(space: str, row_id: str) -> str:
    return f"urn:autoalign:{space}:{quote(row_id, safe='')}"


def _numbered(texts: pl.Series) -> tuple[list[str], Ints]:
    """The distinct texts in order, and the position of each text among them."""
    positions, unique = factorise(texts)
    order = unique.arg_sort()
    return unique.gather(order).to_list(), np.argsort(order.to_numpy()).astype(np.int32)[positions]
