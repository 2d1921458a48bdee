"""Which entities of the two graphs should meet in a shard: those that share rare keys. This links nothing."""

import numpy as np
import polars as pl

from autoalign.core.arrays import Ints, Mask
from autoalign.distributed.spread import Spread, Workspace
from autoalign.distributed.survey import Survey
from autoalign.distributed.workers import run

WHOLE = 10_000  # weights are whole numbers, so that the order of a sum leaves no trace

_ROUNDS = 3
_MOST_PAIRS = 64  # that a rare key gives
_MOST_COMBINED = 4  # common keys of one entity
_MOST_OFFERS = 3


def find_anchors(graphs: Survey, links: Ints, is_free: Mask, space: Workspace) -> tuple[Ints, Spread]:
    """Pairs of free entities that are each other's best offer, and each one's best offers: entity, other, weight.

    A neighbour with a link or an anchor is a key too, so that anchors spread along the edges.
    """
    anchors = links[:0]
    for _ in range(_ROUNDS):
        pair = np.full(len(is_free), -1, np.int32)
        for pairs in (anchors, links):
            pair[pairs[:, 0]] = pair[pairs[:, 1]] = pairs[:, 0]
        offers = space.spread()
        with space.scratch() as scratch:
            best = _best_offers(graphs, pair, is_free, offers, scratch)
        sources = np.flatnonzero((best >= 0) & (graphs.sides == 0))
        sources = sources[best[best[sources]] == sources]
        anchors = np.column_stack([sources, best[sources]])
    return anchors, offers


def _best_offers(graphs: Survey, pair: Ints, is_free: Mask, offers: Spread, space: Workspace) -> Ints:
    keys, common, combined, by_one, by_two = (space.spread() for _ in range(5))
    parts, sides = keys.parts, graphs.sides
    run("Listing keys", _list_keys, parts, graphs.keys, graphs.edges, graphs.entity, pair, is_free, keys)
    run("Joining on keys", _join, parts, keys, sides, by_one, common)
    run("Combining common keys", _combine, parts, common, combined)
    run("Joining on combined keys", _join, parts, combined, sides, by_two, None)
    found = np.concatenate(run("Choosing anchors", _choose, parts, [by_one, by_two], offers))
    best = np.full(len(is_free), -1, np.int32)
    best[found[:, 0]] = found[:, 1]
    return best


def _list_keys(part: int, keys: Spread, edges: Spread, entity: Ints, pair: Ints, is_free: Mask, out: Spread) -> None:
    stated, (holder, neighbour) = keys.read(part), edges.read(part).to_numpy().T
    own = pl.DataFrame({"entity": entity[stated["node"].to_numpy()], "key": stated["key"]})
    paired = pl.DataFrame({"entity": holder, "key": pair[neighbour]}).filter(pl.col("key") >= 0)
    rows = pl.concat([own, paired.with_columns(pl.col("key").hash())])
    out.write(part, rows.filter(is_free[rows["entity"].to_numpy()]), by="key")


def _join(part: int, keys: Spread, sides: Ints, pairs: Spread, common: Spread | None) -> None:
    rows = keys.read(part).unique()
    rows = rows.with_columns(side=sides[rows["entity"].to_numpy()])
    counts = rows.group_by("key").agg(sources=(pl.col("side") == 0).sum(), targets=(pl.col("side") == 1).sum())
    counts = counts.select(
        "key",
        pairs=pl.col("sources").cast(pl.Int64) * pl.col("targets"),
        bearers=pl.max_horizontal("sources", "targets"),
    )
    rows = rows.join(counts.filter(pl.col("pairs") > 0), on="key")
    if common:
        common.write(part, rows.filter(pl.col("pairs") > _MOST_PAIRS).select("entity", "key", "bearers"), by="entity")
    rare = rows.filter(pl.col("pairs") <= _MOST_PAIRS)
    found = rare.filter(side=0).join(rare.filter(side=1).select("key", other="entity"), on="key")
    found = found.select("entity", "other", weight=WHOLE // pl.col("bearers").cast(pl.Int32))
    pairs.write(part, both_ways(found), by="entity")


def _combine(part: int, common: Spread, out: Spread) -> None:
    """A surname and a date of birth are each common in a large graph, but rare together."""
    rarest = common.read(part).sort("bearers", "key").group_by("entity").head(_MOST_COMBINED).drop("bearers")
    pairs = rarest.join(rarest, on="entity").filter(pl.col("key") < pl.col("key_right"))
    out.write(part, pairs.select("entity", key=pl.struct("key", "key_right").hash()), by="key")


def _choose(part: int, found: list[Spread], offers: Spread) -> Ints:
    totals = pl.concat(pairs.read(part) for pairs in found).group_by("entity", "other").sum()
    best = totals.sort(-pl.col("weight"), "other").group_by("entity").head(_MOST_OFFERS)
    offers.write(part, best, by="entity")
    return best.group_by("entity").first().select("entity", "other").to_numpy()


def both_ways(ties: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([ties, ties.select(entity="other", other="entity", weight="weight")])
