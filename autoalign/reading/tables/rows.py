"""Names a table's rows, and makes a graph of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from autoalign.core.graph import Graph, Statement, column_predicate
from autoalign.core.vocabulary import STRING
from autoalign.reading.builder import build_graph
from autoalign.reading.tables.spelling import respelled
from autoalign.reading.tables.table import Table

_ADVICE = "name another column with --id-column, or rename this one to have the rows numbered"


def table_graph(table: Table, id_columns: Sequence[str] = (), compare_ids: bool = False) -> Graph:
    id_column, ids = row_ids(table, id_columns)
    compare_ids &= id_column is not None  # the number of a row says nothing
    graph = build_graph(row_statements(table, ids, None if compare_ids else id_column), row_ids=ids)
    if not len(graph):
        raise table.fault("it holds nothing to compare" + (" but its ids" if ids and id_column else ""))
    return replace(graph, opaque_ids=not compare_ids, id_column=id_column)


def row_ids(table: Table, id_columns: Sequence[str]) -> tuple[str | None, list[str]]:
    """The column that names the rows, if any does, and each row's id."""
    if (column := table.column_called([*id_columns, "id"])) is None:
        return None, [str(number) for number in range(1, len(table.places) + 1)]
    ids = table.texts(column)
    if "" in ids:
        raise table.fault(f"the row has no id in the column {column!r}: give it one, {_ADVICE}", ids.index(""))
    if len(set(ids)) < len(ids):
        _check_repeats(table, column, ids)
    return column, ids


def row_statements(table: Table, ids: Sequence[str], left_out: str | None) -> Iterator[Statement]:
    kept = replace(table, columns={name: column for name, column in table.columns.items() if name != left_out})
    for name, column in respelled(kept).items():
        predicate = column_predicate(name)
        yield from ((ids[row], predicate, text, STRING) for row, text in column)


def _check_repeats(table: Table, column: str, ids: list[str]) -> None:
    """A row that is repeated whole says nothing new."""
    rows = list(zip(*map(table.texts, table.columns), strict=True))
    firsts: dict[str, int] = {}
    for row, name in enumerate(ids):
        if rows[first := firsts.setdefault(name, row)] != rows[row]:
            cause = f"the id {name!r} in the column {column!r} is also that of {table.places[first]}"
            raise table.fault(f"{cause}: give each row its own, {_ADVICE}", row)
