"""Names a table's rows, and makes a graph of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from autoalign.core.graph import Graph, column_predicate
from autoalign.core.vocabulary import STRING
from autoalign.io.rdf.builder import build_graph
from autoalign.io.rdf.dataset import Dataset, Literal, Quad, Triple
from autoalign.io.tables.spelling import without_nulls
from autoalign.io.tables.table import Table

_ADVICE = "name another column with --id-column, or rename this one to have the rows numbered"


@dataclass(frozen=True, eq=False)
class Named:
    """A table with an id for each row."""

    table: Table
    id_column: str | None  # none if the rows are numbered
    ids: list[str]

    def graph(self, compare_ids: bool) -> Graph:
        compare_ids &= self.id_column is not None  # the number of a row says nothing
        graph = build_graph(((*cell, STRING) for cell in self._cells(compare_ids)), row_ids=self.ids)
        if not len(graph):
            raise self.table.fault("it holds nothing to compare" + (" but its ids" if self.id_column else ""))
        return replace(graph, opaque_ids=not compare_ids, id_column=self.id_column)

    def dataset(self, side: str) -> Dataset:
        cells = self._cells(with_ids=True)
        return Dataset(Quad(Triple(row_iri(side, row), column, Literal(text, STRING))) for row, column, text in cells)

    def _cells(self, with_ids: bool) -> Iterator[tuple[str, str, str]]:
        """Each row's id, with a column's predicate and a value."""
        columns = {name: without_nulls(column) for name, column in self.table.columns.items() if name != self.id_column}
        if with_ids and self.id_column:
            columns[self.id_column] = list(enumerate(self.ids))
        for name, column in columns.items():
            predicate = column_predicate(name)
            yield from ((self.ids[row], predicate, text) for row, text in column)


def name_rows(table: Table, id_columns: Sequence[str]) -> Named:
    if not table.places:
        raise table.fault("it has no rows, so there is nothing to compare")
    if (column := table.column_called([*id_columns, "id"])) is None:
        return Named(table, None, [str(number) for number in range(1, len(table.places) + 1)])
    ids = table.texts(column)
    if "" in ids:
        raise table.fault(f"the row has no id in the column {column!r}: give it one, {_ADVICE}", ids.index(""))
    if len(set(ids)) < len(ids):
        _check_repeats(table, column, ids)
    return Named(table, column, ids)


def row_iri(side: str, row_id: str) -> str:
    """In a merged graph, rows of two tables must differ though their ids are the same."""
    return f"urn:autoalign:{side}:{quote(row_id, safe='')}"


def _check_repeats(table: Table, column: str, ids: list[str]) -> None:
    """A row that is repeated whole says nothing new."""
    rows = list(zip(*map(table.texts, table.columns), strict=True))
    firsts: dict[str, int] = {}
    for row, name in enumerate(ids):
        if rows[first := firsts.setdefault(name, row)] != rows[row]:
            cause = f"the id {name!r} in the column {column!r} is also that of {table.places[first]}"
            raise table.fault(f"{cause}: give each row its own, {_ADVICE}", row)
