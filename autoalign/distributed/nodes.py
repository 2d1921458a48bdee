"""Numbers the nodes of both graphs, by a hash of their IRIs. The source's come first."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from autoalign.core.arrays import Ints, Mask
from autoalign.distributed.chunks import Chunk
from autoalign.distributed.storage import Shuffle, Workspace
from autoalign.distributed.workers import run
from autoalign.errors import AutoAlignError

_OF_TARGET = 2**63


@dataclass(frozen=True, eq=False)
class NodeNumbers:
    hashes: NDArray[np.uint64]  # in order
    is_described: Mask

    @property
    def sides(self) -> Ints:
        return (self.hashes >= _OF_TARGET).astype(np.int8)

    def numbers(self, iris: pl.Series, side: int) -> Ints:
        return np.searchsorted(self.hashes, _hashed(iris, side).to_numpy()).astype(np.int32)


def number_nodes(chunks: list[Chunk], space: Workspace) -> tuple[NodeNumbers, Ints]:
    """The nodes, and rows of (node, holder): a node that is blank, or has one referrer, may be part of it."""
    with space.scratch() as scratch:
        mentions = scratch.shuffle()
        run("Listing nodes", _list_mentions, enumerate(chunks), mentions)
        found = pl.concat(run("Numbering nodes", _count_mentions, mentions.parts, mentions)).sort("hash")
    nodes = NodeNumbers(found["hash"].to_numpy(), found["is_described"].to_numpy())
    if len(repeated := found.filter(pl.col("repeated_id").is_not_null())):
        side = ("source", "target")[repeated["hash"][0] >= _OF_TARGET]
        advice = "give each row its own, or name another column with --id-column"
        raise AutoAlignError(f"the id {repeated['repeated_id'][0]!r} is that of several rows of the {side}: {advice}")
    return nodes, np.searchsorted(nodes.hashes, found.select("hash", "holder").drop_nulls().to_numpy())


def _hashed(iris: pl.Series, side: int) -> pl.Series:
    return pl.Series(iris.hash().to_numpy() // 2 + np.uint64(side * _OF_TARGET))


def _list_mentions(job: tuple[int, Chunk], mentions: Shuffle) -> None:
    number, chunk = job
    rows = chunk.read()
    rows = rows.with_columns(head=_hashed(rows["subject"], chunk.side), tail=_hashed(rows["value"], chunk.side))
    if chunk.is_table:
        contents = pl.struct("predicate", "value").hash().bitwise_xor()
        subjects = rows.group_by(hash="head").agg(row_id=pl.col("subject").first(), contents=contents)
    else:
        subjects = rows.select(
            hash=pl.col("head").unique(), row_id=pl.lit(None, pl.String), contents=pl.lit(0, pl.UInt64)
        )
    objects = rows.filter(pl.col("tag").is_null()).group_by(hash="tail")
    pointed_to = objects.agg(
        first=pl.col("head").min(), last=pl.col("head").max(), is_blank=pl.col("value").first().str.starts_with("_:")
    )
    mentions.write(number, pl.concat([subjects, pointed_to], how="diagonal"), by="hash")


def _count_mentions(part: int, mentions: Shuffle) -> pl.DataFrame:
    has_holder = (pl.col("first").min() == pl.col("last").max()) | pl.col("is_blank").any()
    return (mentions.read(part).group_by("hash")).agg(
        is_described=pl.col("contents").is_not_null().any(),
        holder=pl.when(has_holder).then(pl.col("first").min()),
        repeated_id=pl.when(pl.col("contents").min() != pl.col("contents").max()).then(pl.col("row_id").max()),
    )
