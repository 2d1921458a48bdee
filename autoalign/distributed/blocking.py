"""Blocking by rare keys: finds the entities that should meet in a shard. It links nothing."""

import numpy as np
import polars as pl

from autoalign.core.arrays import Ints, Mask
from autoalign.distributed.indexing import GraphIndex
from autoalign.distributed.storage import Shuffle, Workspace
from autoalign.distributed.workers import run

UNIT_WEIGHT = 10_000  # weights are integers, so that a sum does not depend on its order

_ROUNDS = 3
_MOST_PAIRS = 64  # that a rare key gives
_MOST_COMBINED, _MOST_COMBINED_IN_A_POOL = 4, 7  # common keys of one entity; a pool has no later pass to mend a cut
_MOST_CANDIDATES = 3


def find_anchors(graphs: GraphIndex, links: Ints, is_free: Mask, space: Workspace) -> tuple[Ints, Shuffle]:
    """The anchors, which are mutual best candidates, and a table of each entity's best candidates.

    A neighbour with a link or an anchor is a key too, so that anchors spread along the edges.
    """
    anchors = links[:0]
    for _ in range(_ROUNDS if graphs.degrees.any() else 1):
        # Within one pool, two entities may also have the very same neighbour.
        pair = np.arange(len(is_free), dtype=np.int32) if graphs.is_pooled else np.full(len(is_free), -1, np.int32)
        for pairs in (anchors, links):
            pair[pairs[:, 0]] = pair[pairs[:, 1]] = pairs[:, 0]
        candidates = space.shuffle()
        with space.scratch() as scratch:
            best = _best_candidates(graphs, pair, is_free, candidates, scratch)
        sources = np.flatnonzero(best > np.arange(len(best)))
        sources = sources[best[best[sources]] == sources]
        anchors = np.column_stack([sources, best[sources]])
    return anchors, candidates


def strong_candidates(candidates: Shuffle) -> Ints:
    """Rows of two entities whose shared keys outweigh one key that only they have, the heaviest first."""
    found = pl.concat(run("Listing strong candidates", _strong, candidates.parts, candidates))
    return found.sort(-pl.col("weight"), "entity", "other").drop("weight").to_numpy()


def _strong(part: int, candidates: Shuffle) -> pl.DataFrame:
    return candidates.read(part).filter(pl.col("weight") > UNIT_WEIGHT)


def _best_candidates(graphs: GraphIndex, pair: Ints, is_free: Mask, candidates: Shuffle, space: Workspace) -> Ints:
    keys, common, combined, by_one, by_two = (space.shuffle() for _ in range(5))
    parts, sides = keys.parts, None if graphs.is_pooled else graphs.sides
    run("Listing keys", _list_keys, parts, graphs.keys, graphs.edges, graphs.entity, pair, is_free, keys)
    run("Joining on keys", _join, parts, keys, sides, by_one, common)
    most = _MOST_COMBINED_IN_A_POOL if graphs.is_pooled else _MOST_COMBINED
    run("Combining common keys", _combine, parts, common, most, combined)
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


def _join(part: int, keys: Shuffle, sides: Ints | None, pairs: Shuffle, common: Shuffle | None) -> None:
    """Pairs the holders of each rare key: those of different `sides`, or any two."""
    rows = keys.read(part).unique()
    if sides is None:
        holders = pl.len().cast(pl.Int64)
        counts = rows.group_by("key").agg(pairs=holders * (holders - 1) // 2, frequency=holders - 1)
        is_left = is_right = pl.lit(True)
    else:
        rows = rows.with_columns(side=sides[rows["entity"].to_numpy()])
        is_left, is_right = pl.col("side") == 0, pl.col("side") == 1
        left, right = is_left.sum().cast(pl.Int64), is_right.sum().cast(pl.Int64)
        counts = rows.group_by("key").agg(pairs=left * right, frequency=pl.max_horizontal(left, right))
    rows = rows.join(counts.filter(pl.col("pairs") > 0), on="key")
    if common:
        common.write(part, rows.filter(pl.col("pairs") > _MOST_PAIRS).select("entity", "key", "frequency"), by="entity")
    rare = rows.filter(pl.col("pairs") <= _MOST_PAIRS)
    found = rare.filter(is_left).join(rare.filter(is_right).select("key", other="entity"), on="key")
    found = found.filter(pl.col("entity") < pl.col("other"))
    found = found.select("entity", "other", weight=UNIT_WEIGHT // pl.col("frequency").cast(pl.Int32))
    pairs.write(part, both_ways(found), by="entity")


def _combine(part: int, common: Shuffle, most: int, out: Shuffle) -> None:
    """A surname and a date of birth are each common in a large graph, but rare together."""
    rarest = common.read(part).sort("frequency", "key").group_by("entity").head(most).drop("frequency")
    pairs = rarest.join(rarest, on="entity").filter(pl.col("key") < pl.col("key_right"))
    out.write(part, pairs.select("entity", key=pl.struct("key", "key_right").hash()), by="key")


def _choose(part: int, found: list[Shuffle], candidates: Shuffle) -> Ints:
    totals = pl.concat(pairs.read(part) for pairs in found).group_by("entity", "other").sum()
    best = totals.sort(-pl.col("weight"), "other").group_by("entity").head(_MOST_CANDIDATES)
    candidates.write(part, best, by="entity")
    return best.group_by("entity").first().select("entity", "other").to_numpy()


def both_ways(ties: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([ties, ties.select(entity="other", other="entity", weight="weight")])
