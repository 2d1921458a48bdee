"""Blocking by rare keys: finds the entities of the two graphs that should meet in a shard. It links nothing."""

import numpy as np
import polars as pl

from autoalign.core.arrays import Ints, Mask
from autoalign.distributed.indexing import GraphIndex
from autoalign.distributed.storage import Shuffle, Workspace
from autoalign.distributed.workers import run

UNIT_WEIGHT = 10_000  # weights are integers, so that a sum does not depend on its order

_ROUNDS = 3
_MOST_PAIRS = 64  # that a rare key gives
_MOST_COMBINED = 4  # common keys of one entity
_MOST_CANDIDATES = 3


def find_anchors(graphs: GraphIndex, links: Ints, is_free: Mask, space: Workspace) -> tuple[Ints, Shuffle]:
    """The anchors, which are mutual best candidates, and a table of each entity's best candidates.

    A neighbour with a link or an anchor is a key too, so that anchors spread along the edges.
    """
    anchors = links[:0]
    for _ in range(_ROUNDS):
        pair = np.full(len(is_free), -1, np.int32)
        for pairs in (anchors, links):
            pair[pairs[:, 0]] = pair[pairs[:, 1]] = pairs[:, 0]
        candidates = space.shuffle()
        with space.scratch() as scratch:
            best = _best_candidates(graphs, pair, is_free, candidates, scratch)
        sources = np.flatnonzero((best >= 0) & (graphs.sides == 0))
        sources = sources[best[best[sources]] == sources]
        anchors = np.column_stack([sources, best[sources]])
    return anchors, candidates


def _best_candidates(graphs: GraphIndex, pair: Ints, is_free: Mask, candidates: Shuffle, space: Workspace) -> Ints:
    keys, common, combined, by_one, by_two = (space.shuffle() for _ in range(5))
    parts, sides = keys.parts, graphs.sides
    run("Listing keys", _list_keys, parts, graphs.keys, graphs.edges, graphs.entity, pair, is_free, keys)
    run("Joining on keys", _join, parts, keys, sides, by_one, common)
    run("Combining common keys", _combine, parts, common, combined)
    run("Joining on combined keys", _join, parts, combined, sides, by_two, None)
    found = np.concatenate(run("Choosing anchors", _choose, parts, [by_one, by_two], candidates))
    best = np.full(len(is_free), -1, np.int32)
    best[found[:, 0]] = found[:, 1]
    return best


def _list_keys(part: int, keys: Shuffle, edges: Shuffle, entity: Ints, pair: Ints, is_free: Mask, out: Shuffle) -> None:
    stated, (holder, neighbour) = keys.read(part), edges.read(part).to_numpy().T
    own = pl.DataFrame({"entity": entity[stated["node"].to_numpy()], "key": stated["key"]})
    paired = pl.DataFrame({"entity": holder, "key": pair[neighbour]}).filter(pl.col("key") >= 0)
    rows = pl.concat([own, paired.with_columns(pl.col("key").hash())])
    out.write(part, rows.filter(is_free[rows["entity"].to_numpy()]), by="key")


def _join(part: int, keys: Shuffle, sides: Ints, pairs: Shuffle, common: Shuffle | None) -> None:
    rows = keys.read(part).unique()
    rows = rows.with_columns(side=sides[rows["entity"].to_numpy()])
    counts = rows.group_by("key").agg(sources=(pl.col("side") == 0).sum(), targets=(pl.col("side") == 1).sum())
    counts = counts.select(
        "key",
        pairs=pl.col("sources").cast(pl.Int64) * pl.col("targets"),
        frequency=pl.max_horizontal("sources", "targets"),
    )
    rows = rows.join(counts.filter(pl.col("pairs") > 0), on="key")
    if common:
        common.write(part, rows.filter(pl.col("pairs") > _MOST_PAIRS).select("entity", "key", "frequency"), by="entity")
    rare = rows.filter(pl.col("pairs") <= _MOST_PAIRS)
    found = rare.filter(side=0).join(rare.filter(side=1).select("key", other="entity"), on="key")
    found = found.select("entity", "other", weight=UNIT_WEIGHT // pl.col("frequency").cast(pl.Int32))
    pairs.write(part, both_ways(found), by="entity")


def _combine(part: int, common: Shuffle, out: Shuffle) -> None:
    """A surname and a date of birth are each common in a large graph, but rare together."""
    rarest = common.read(part).sort("frequency", "key").group_by("entity").head(_MOST_COMBINED).drop("frequency")
    pairs = rarest.join(rarest, on="entity").filter(pl.col("key") < pl.col("key_right"))
    out.write(part, pairs.select("entity", key=pl.struct("key", "key_right").hash()), by="key")


def _choose(part: int, found: list[Shuffle], candidates: Shuffle) -> Ints:
    totals = pl.concat(pairs.read(part) for pairs in found).group_by("entity", "other").sum()
    best = totals.sort(-pl.col("weight"), "other").group_by("entity").head(_MOST_CANDIDATES)
    candidates.write(part, best, by="entity")
    return best.group_by("entity").first().select("entity", "other").to_numpy()


def both_ways(ties: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([ties, ties.select(entity="other", other="entity", weight="weight")])
