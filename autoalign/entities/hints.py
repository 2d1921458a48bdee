"""What the user says of columns and predicates: this is the name, ignore this, these two must agree."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from autoalign.core.graph import Graph, column_predicate
from autoalign.core.text import local_name
from autoalign.errors import AutoAlignError, some_of


def predicates_called(graph: Graph, fields: Iterable[str]) -> list[str]:
    """A field is a column's name, or a predicate's IRI or its last part. Its case counts only where it tells."""
    found = []
    for field in fields:
        exact = [iri for iri in graph.predicates if iri in (field, column_predicate(field)) or local_name(iri) == field]
        found += exact or [iri for iri in graph.predicates if local_name(iri).casefold() == field.casefold()]
    return found


def with_hints(graph: Graph, name: Sequence[str], ignore: Sequence[str]) -> Graph:
    graph = replace(graph, name_predicates=tuple(predicates_called(graph, name)))
    if not (ignored := predicates_called(graph, ignore)):
        return graph
    edges, attributes = (rows[~graph.using(rows, ignored)] for rows in (graph.edges, graph.attributes))
    return replace(graph, edges=edges, attributes=attributes)


def check_fields(option: str, fields: Iterable[str], graphs: Sequence[Graph], where: str = "any input") -> None:
    for field in fields:
        if any(predicates_called(graph, [field]) for graph in graphs):
            continue
        if _is_among(field, [graph.id_column for graph in graphs]):
            raise AutoAlignError(f"{option} {field}: ids are not compared, unless you give --compare-ids")
        known = some_of(sorted({local_name(iri) for graph in graphs for iri in graph.predicates}), 20)
        raise AutoAlignError(f"{option} {field}: no such column or predicate has values in {where}; there are {known}")


def check_id_columns(names: Iterable[str], used: Sequence[str | None], compare_ids: bool = False) -> None:
    for name in names:
        if not _is_among(name, used):
            raise AutoAlignError(f"--id-column {name}: no table has this column, or each has one that was named first")
    if compare_ids and not any(used):
        raise AutoAlignError("--compare-ids has no effect without a table that has a column of ids")


def _is_among(name: str, columns: Sequence[str | None]) -> bool:
    return any(column and column.casefold() == name.casefold() for column in columns)
