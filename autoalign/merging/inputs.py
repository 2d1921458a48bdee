"""The inputs of a merge. Tables and graphs can each be had as rows or as RDF."""

from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from autoalign.core.graph import Graph
from autoalign.core.progress import stage
from autoalign.core.text import local_name
from autoalign.entities.entities import Entities
from autoalign.entities.hints import check_id_columns
from autoalign.io.graphs import GraphInput, read_dataset, read_graph, settings_for_each
from autoalign.io.inputs import holds_tables
from autoalign.io.rdf.dataset import Dataset
from autoalign.io.tables.database import Database, row_iri
from autoalign.io.tables.ids import KeyedTable
from autoalign.io.tables.opening import open_tables
from autoalign.io.tables.table import Table, as_lists
from autoalign.settings import Settings


@dataclass(frozen=True, eq=False)
class Input:
    given: GraphInput
    content: Database | Graph | Dataset  # RDF is a `Dataset` if the output is RDF too

    @property
    def is_table(self) -> bool:
        return isinstance(self.content, Database)

    @cached_property
    def ids(self) -> Container[str]:
        return self.row_ids if isinstance(self.content, Database) else self.content

    @cached_property
    def row_ids(self) -> Collection[str]:
        """A table's ids, in order. A graph has none."""
        return dict.fromkeys(self.content.ids.to_list()) if isinstance(self.content, Database) else ()

    def sample_graph(self, ids: Collection[str]) -> Graph | None:
        """A table's first row and those with these ids, as a graph. Checking links needs no more."""
        if not isinstance(self.content, Database):
            return None
        keyed = self.as_table(None)
        rows = keyed.ids.is_in([keyed.ids[0], *ids])
        table = replace(
            keyed.table,
            frame=keyed.table.frame.filter(rows),
            positions=keyed.table.positions.filter(rows),
            references={},
        )
        return Database(self.content.name, {"": KeyedTable(table, keyed.id_column, keyed.ids.filter(rows))}).graph()

    def iri(self, space: str, id: str) -> str:
        return row_iri(space, id) if self.is_table else id

    def as_dataset(self, space: str) -> Dataset:
        """The input as RDF. `space` keeps the IRIs of rows apart from those of other inputs."""
        assert not isinstance(self.content, Graph)
        return self.content.dataset(space) if isinstance(self.content, Database) else self.content

    def as_table(self, iris: Collection[str] | None) -> KeyedTable:
        """All rows of a table. Of a graph, the entities with these IRIs, or else all."""
        assert not isinstance(self.content, Dataset)
        if isinstance(self.content, Graph):
            return _entity_table(Entities(self.content), iris)
        tables = self.content.tables
        if len(tables) == 1:
            return next(iter(tables.values()))
        frames = [
            pl.DataFrame(list(map(keyed.table.texts, keyed.table.columns))).drop(keyed.id_column or [])
            for keyed in tables.values()
        ]
        names = pl.Series("table", [name for name, keyed in tables.items() for _ in keyed.ids])
        columns = [self.content.ids, names, *pl.concat(frames, how="diagonal")]
        return KeyedTable(Table.of_columns(self.content.name, columns, len(names)), "id", self.content.ids)


def read_inputs(sources: Sequence[GraphInput], settings: Settings, as_rdf: bool) -> list[Input]:
    def read(source: GraphInput, side: int, own: Settings) -> Database | Graph | Dataset:
        if holds_tables(source, own.format):
            return open_tables(source, own)
        return (read_dataset if as_rdf else read_graph)(source, side, own.format, own.skip_bad_lines)

    with stage("Reading"):
        contents = list(map(read, sources, range(1, len(sources) + 1), settings_for_each(sources, settings)))
    id_columns = [column for content in contents if isinstance(content, Database) for column in content.id_columns]
    check_id_columns(settings.id_column, id_columns)
    return list(map(Input, sources, contents))


def _entity_table(side: Entities, iris: Collection[str] | None) -> KeyedTable:
    """A row for each entity and a column for each predicate. A blank node gives columns such as "address.street"."""
    graph = side.stated
    nodes = np.flatnonzero(side.linkable) if iris is None else np.array(sorted(map(graph.node, iris)), np.int64)
    rows = pl.DataFrame({"node": nodes.astype(np.int32)}).with_row_index("row")
    names = _column_names(graph.predicates)
    to_blanks = graph.edges[(graph.edges[:, 2] >= graph.iri_count) & np.isin(graph.edges[:, 0], nodes)]
    blanks = pl.DataFrame({"node": to_blanks[:, 0], "path": names.gather(to_blanks[:, 1]), "blank": to_blanks[:, 2]})

    values = _values(side, np.append(nodes, to_blanks[:, 2]), names)
    of_blanks = blanks.join(values, left_on="blank", right_on="node", maintain_order="left_right")
    of_blanks = of_blanks.with_columns(column=pl.format("{}.{}", "path", "column")).select(values.columns)
    cells = pl.concat([values, of_blanks]).join(rows, on="node", maintain_order="left")
    cells = cells.with_columns(languages=pl.col("language").n_unique().over("row", "column"))
    has_languages = pl.col("languages").max().over("column") > 1
    cells = cells.with_columns(
        column=pl.when(has_languages).then(pl.col("column") + pl.col("language")).otherwise("column")
    )

    ids = pl.Series("id", [graph.nodes[node] for node in nodes.tolist()], pl.String)
    parts = sorted(cells.partition_by("column", as_dict=True).items())
    columns = [as_lists(part["text"].alias(name), part["row"], len(ids)) for (name,), part in parts]
    return KeyedTable(Table.of_columns("the graph", [ids, *columns], len(ids)), "id", ids)


def _values(side: Entities, nodes: np.ndarray, names: pl.Series) -> pl.DataFrame:
    """The nodes' literals, and the names of the entities that they point to. One with no facts shows its IRI."""
    graph = side.stated
    attributes = graph.attributes[np.isin(graph.attributes[:, 0], nodes)]
    edges = graph.edges[np.isin(graph.edges[:, 0], nodes) & (graph.edges[:, 2] < graph.iri_count)]
    literals, ends = attributes[:, 2].tolist(), edges[:, 2].tolist()
    texts = [graph.values[literal] for literal in literals]
    texts += [side.label(end) if side.described[end] else graph.nodes[end] for end in ends]
    languages = [tag if (tag := graph.tags[literal]).startswith("@") else "" for literal in literals] + [""] * len(ends)
    heads, predicates, _ = np.concatenate([attributes, edges]).T
    columns = {"node": heads, "column": names.gather(predicates), "language": languages, "text": texts}
    return pl.DataFrame(columns, schema_overrides={"language": pl.String, "text": pl.String})


def _column_names(predicates: Sequence[str]) -> pl.Series:
    """Each predicate's last part, or its IRI where two have the same."""
    short = pl.Series(list(map(local_name, predicates)), dtype=pl.String)
    return short.zip_with(short.is_unique(), pl.Series(predicates, dtype=pl.String))
