"""Sends each statement to the shards that hold its subject, and makes graphs of what a shard gets."""

from dataclasses import dataclass, replace
from functools import cache

import polars as pl
from scipy.sparse import csr_array

from autoalign.core.arrays import Ints
from autoalign.core.text import local_name
from autoalign.core.vocabulary import TYPE_PREDICATES
from autoalign.distributed.chunks import COLUMNS, Chunk
from autoalign.distributed.nodes import NodeNumbers
from autoalign.distributed.storage import Shuffle, Workspace
from autoalign.distributed.workers import run
from autoalign.entities.entities import Entities
from autoalign.io.rdf.builder import build_graph
from autoalign.preparing import Models, open_models
from autoalign.settings import Settings

# Blank nodes in the place of all that lies outside a shard. An entity with no neighbour inside is thus still a rival.
FROM_OUTSIDE, TO_OUTSIDE = "_:from-outside", "_:to-outside"

_open_once = cache(open_models)


@dataclass(frozen=True, eq=False)
class ShardInputs:
    """What a worker needs to fill a shard and to describe its entities."""

    chunks: list[Chunk]
    nodes: NodeNumbers
    settings: Settings

    @property
    def models(self) -> Models:
        return _open_once(self.settings, None)

    def first_chunk(self, side: int) -> Chunk:
        return next(chunk for chunk in self.chunks if chunk.side == side)

    def route(self, group: Ints, shards: csr_array, space: Workspace, cuts_edges: bool) -> Shuffle:
        """`group` is that of each node, and `shards` has a row for each group."""
        statements = space.shuffle(shards.shape[1])
        run("Filling shards", _route, range(len(self.chunks)), self, group, shards, statements, cuts_edges)
        return statements

    def described_sides(self, rows: pl.DataFrame) -> dict[int, Entities]:
        """The inputs that a shard has any statements of, by their positions."""
        return {side: self.described(side_of(rows, side), side) for side in rows["side"].unique().sort()}

    def described(self, rows: pl.DataFrame, side: int, names_blanks: bool = False) -> Entities:
        """One side of a shard. Blank nodes keep their labels if `names_blanks`."""
        chunk, settings = self.first_chunk(side), self.settings
        named = rows["subject"] if chunk.is_table or names_blanks else rows["subject"].clear()
        named = pl.concat([named, rows.filter(pl.col("tag").is_null() & names_blanks)["value"]]).unique()
        graph = build_graph(rows.select(COLUMNS).drop_nulls("predicate").iter_rows(), row_ids=named)
        opaque_ids = chunk.is_table and not (settings.compare_ids and chunk.id_column)
        graph = replace(graph, opaque_ids=opaque_ids, id_column=chunk.id_column, columns=chunk.columns)
        return Entities(graph, settings.type_predicates, settings.name, settings.ignore)


def side_of(rows: pl.DataFrame, side: int) -> pl.DataFrame:
    """One graph's statements, with an edge from outside to each node that no other statement mentions."""
    rows = rows.filter(side=side)
    from_outside = pl.col("subject") == FROM_OUTSIDE
    mentioned = rows.filter(~from_outside & pl.col("tag").is_null())["value"]
    return rows.filter(~(from_outside & pl.col("value").is_in(mentioned.implode())))


def _route(number: int, inputs: ShardInputs, group: Ints, shards: csr_array, out: Shuffle, cuts_edges: bool) -> None:
    chunk, nodes = inputs.chunks[number], inputs.nodes
    rows = chunk.read().with_columns(side=pl.lit(chunk.side, pl.Int16))
    edges = rows.filter(pl.col("tag").is_null())
    heads, tails = nodes.numbers(edges["subject"], chunk.side), nodes.numbers(edges["value"], chunk.side)

    def sent(rows: pl.DataFrame, owners: Ints) -> tuple[pl.DataFrame, Ints]:
        row, shard = shards[group[owners]].nonzero()
        return rows[row].with_columns(shard=pl.Series(shard, dtype=pl.Int32)), row

    values = rows.filter(pl.col("tag").is_not_null())
    values, _ = sent(values, nodes.numbers(values["subject"], chunk.side))
    is_bare = ~nodes.is_described[tails]
    arriving, _ = sent(edges.filter(is_bare).with_columns(subject=pl.lit(FROM_OUTSIDE)), tails[is_bare])
    leaving, row = sent(edges, heads)
    if cuts_edges and len(leaving):
        is_inside = pl.Series(shards[group[tails[row]], leaving["shard"].to_numpy()] > 0)
        is_kept = is_inside | pl.col("predicate").is_in(_typing(chunk.predicates, inputs.settings))
        leaving = leaving.with_columns(value=pl.when(is_kept).then("value").otherwise(pl.lit(TO_OUTSIDE)))
    out.write(number, pl.concat([values, arriving.unique(), leaving.unique()]), by="shard")


def _typing(predicates: list[str], settings: Settings) -> list[str]:
    fields = {field.casefold() for field in settings.type_predicates}
    return [*TYPE_PREDICATES, *(iri for iri in predicates if fields & {iri.casefold(), local_name(iri).casefold()})]
