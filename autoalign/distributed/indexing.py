"""What partitioning needs to know of the graphs: their entities, with the blocking keys and neighbours of each.

An entity is here a node with its blank nodes and stand-ins, which go wherever it goes.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from autoalign.core.arrays import Ints, Mask, incidence
from autoalign.core.vocabulary import OWL, RDF
from autoalign.distributed.groups import capped_groups, components, pack, sizes_of
from autoalign.distributed.routing import FROM_OUTSIDE, ShardInputs, side_of
from autoalign.distributed.storage import Shuffle, Workspace
from autoalign.distributed.workers import run
from autoalign.entities.entities import Entities
from autoalign.entities.shared_iris import is_global

_MOST_WORDS = 12  # of one text
_KEYS = pl.Schema({"node": pl.Int32, "text": pl.String})


@dataclass(frozen=True, eq=False)
class GraphIndex:
    entity: Ints  # of each node
    counts: list[int]  # of each input's entities
    is_pooled: bool  # whether any two entities may be the same, as in clusters
    sides: Ints  # of each entity; 0 for all that are pooled
    degrees: Ints  # how many neighbours each has
    namesakes: Ints  # rows of two entities with one name or identifier, those of the rarest first
    keys: Shuffle  # node, key: hashes of names, values and words
    edges: Shuffle  # entity, other, in both directions


def index_graphs(inputs: ShardInputs, holders: Ints, piece_size: int, is_pooled: bool, space: Workspace) -> GraphIndex:
    """Describes the graphs piece by piece. `holders` keeps each blank node or stand-in in the piece of its owner."""
    count, sides = len(inputs.nodes.hashes), inputs.nodes.sides
    family = capped_groups([holders], count, piece_size)
    piece = pack(sizes_of(family, sides * (not is_pooled)), piece_size)
    pieces = incidence(np.arange(len(piece)), piece, (len(piece), piece[-1] + 1))
    keys, edges = space.shuffle(), space.shuffle()
    with space.scratch() as scratch:
        statements = inputs.route(family, pieces, scratch, cuts_edges=False)
        names, arcs = scratch.shuffle(), scratch.shuffle()
        jobs = enumerate(pl.DataFrame({"piece": piece[family], "side": sides}).unique(maintain_order=True).rows())
        owners = np.concatenate(run("Describing", _describe, jobs, inputs, statements, keys, names, arcs))
        _, first_owner = np.unique(owners[:, 0], return_index=True)
        entity = components(owners[first_owner], count)
        run("Listing neighbours", _join_entities, arcs.parts, arcs, entity, edges)
        namesakes = pl.concat(run("Finding namesakes", _namesakes, names.parts, names, entity))
    entity_sides = np.zeros(entity.max() + 1, np.int16)
    entity_sides[entity] = sides
    degrees = np.zeros(len(entity_sides), np.int32)
    for counted in run("Counting neighbours", _degrees, edges.parts, edges):
        degrees[counted[:, 0]] = counted[:, 1]
    counts, in_order = np.bincount(entity_sides).tolist(), namesakes.sort(pl.all()).drop("frequency", "key").to_numpy()
    return GraphIndex(entity, counts, is_pooled, entity_sides * (not is_pooled), degrees, in_order, keys, edges)


def _describe(
    job: tuple[int, tuple[int, int]],
    inputs: ShardInputs,
    statements: Shuffle,
    keys: Shuffle,
    names: Shuffle,
    arcs: Shuffle,
) -> Ints:
    """Returns rows of (stand-in or blank node, its owner)."""
    (writer, (part, side)), nodes = job, inputs.nodes
    rows = statements.read(part).filter(side=side)
    own = pl.concat([rows["subject"], rows.filter(subject=FROM_OUTSIDE)["value"]])
    rows = side_of(rows, side)
    edges = rows.filter(pl.col("tag").is_null() & (pl.col("subject") != FROM_OUTSIDE))
    heads, tails = nodes.numbers(edges["subject"], side), nodes.numbers(edges["value"], side)
    arcs.write(writer, pl.DataFrame({"head": heads, "tail": tails}), by="head")

    # Only a node that is described can replace a deprecated one, though that be in another piece.
    elsewhere = edges.filter(nodes.is_described[tails]).filter(~pl.col("value").is_in(own.implode()))
    typed = elsewhere.with_columns(subject="value", predicate=pl.lit(RDF + "type"), value=pl.lit(OWL + "Thing"))
    entities = inputs.described(pl.concat([rows, typed]), side, names_blanks=True)
    iris = pl.Series(entities.graph.nodes)
    number, is_own = nodes.numbers(iris, side), (iris.is_in(own.implode()) & (iris != FROM_OUTSIDE)).to_numpy()
    is_named = is_own & (entities.graph.opaque_ids | ~iris.str.starts_with("_:").to_numpy())
    names.write(writer, _hashed(pl.DataFrame(_names(entities, is_named), _KEYS, orient="row"), number), by="key")
    keys.write(writer, _hashed(_keys(entities, is_named), number), by="node")

    to_blank = edges["value"].str.starts_with("_:").to_numpy()
    owners = entities.stand_ins.owners
    is_real = (iris != FROM_OUTSIDE).to_numpy()
    owners = owners[is_own[owners[:, 0]] & is_real[owners[:, 1]]]
    found = np.concatenate([number[owners], np.column_stack([tails, heads])[to_blank]])
    return found[np.lexsort(found.T)]


def _names(entities: Entities, wanted: Mask) -> Iterator[tuple[int, str]]:
    """Best names, with no qualifier, and the IRIs that each node has or is said to be the same as."""
    names, graph = entities.names, entities.graph
    for node in np.flatnonzero(wanted & (names.counts > 0)).tolist():
        yield node, names.short[names.starts[node]]
    yield from ((node, iri) for node, iri in entities.stated_links if wanted[node])
    if not graph.opaque_ids:
        yield from (
            (node, graph.nodes[node]) for node in np.flatnonzero(wanted).tolist() if is_global(graph.nodes[node])
        )


def _keys(entities: Entities, is_named: Mask) -> pl.DataFrame:
    names, attributes = entities.names, entities.graph.attributes
    spellings = pl.Series(entities.value_keys, dtype=pl.List(pl.String))
    values = pl.DataFrame({"node": attributes[:, 0], "text": spellings[attributes[:, 2]]}).explode("text")
    called = pl.DataFrame({"node": np.tile(names.owner, 2), "text": names.folded + names.short}, _KEYS)
    texts = pl.concat([values.cast(_KEYS), called.filter(np.tile(is_named[names.owner], 2))]).unique()
    words = texts.with_columns(pl.col("text").str.split(" ").list.head(_MOST_WORDS)).explode("text")
    return pl.concat([texts, words])


def _hashed(texts: pl.DataFrame, number: Ints) -> pl.DataFrame:
    texts = texts.filter(pl.col("text") != "")
    return pl.DataFrame({"node": number[texts["node"].to_numpy()], "key": texts["text"].hash()}).unique()


def _join_entities(part: int, arcs: Shuffle, entity: Ints, edges: Shuffle) -> None:
    ends = entity[arcs.read(part).to_numpy()]
    ends = ends[ends[:, 0] != ends[:, 1]]
    edges.write(part, pl.DataFrame(np.concatenate([ends, ends[:, ::-1]]), ["entity", "other"], orient="row"), "entity")


def _degrees(part: int, edges: Shuffle) -> Ints:
    return edges.read(part).unique().group_by("entity").len().to_numpy()


def _namesakes(part: int, names: Shuffle, entity: Ints) -> pl.DataFrame:
    """Chains the entities of each name. They are shuffled, so that a chain that is cut keeps some of both graphs."""
    rows = names.read(part)
    rows = pl.DataFrame({"key": rows["key"], "entity": entity[rows["node"].to_numpy()]}).unique()
    rows = rows.sort("key", pl.col("entity").hash())
    following = pl.col("entity").shift(-1).over("key")
    return rows.select(pl.len().over("key").alias("frequency"), "key", "entity", other=following).drop_nulls()
