"""Numbers the nodes of the inputs, one input after another, by a hash of their IRIs."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from autoalign.core.arrays import Ints, Mask
from autoalign.distributed.chunks import Chunk
from autoalign.distributed.storage import Shuffle, Workspace
from autoalign.distributed.workers import run
from autoalign.errors import AutoAlignError


@dataclass(frozen=True, eq=False)
class NodeNumbers:
    hashes: NDArray[np.uint64]  # in order within each input
    starts: Ints  # the first node of each input, and lastly the number of nodes
    is_described: Mask

    @property
    def sides(self) -> Ints:
        """The input of each node."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int16), np.diff(self.starts))

    def numbers(self, iris: pl.Series, side: int) -> Ints:
        """Of IRIs that the input has."""
        return self.of_hashes(iris.hash(), side)

    def of_hashes(self, hashes: pl.Series, side: int) -> Ints:
        start, end = self.starts[side : side + 2]
        return (start + np.searchsorted(self.hashes[start:end], hashes.to_numpy())).astype(np.int32)

    def look_up(self, iris: pl.Series, side: int) -> Ints:
        """As `numbers`, with -1 for an IRI that the input lacks."""
        numbers = self.numbers(iris, side).clip(max=self.starts[side + 1] - 1)
        return np.where(self.hashes[numbers] == iris.hash().to_numpy(), numbers, -1)

    def with_same_ids(self, among: Mask | None = None) -> Ints:
        """Rows of two nodes of different inputs that have one IRI or id."""
        order = np.argsort(self.hashes, kind="stable")
        order = order if among is None else order[among[order]]
        return np.column_stack([order[:-1], order[1:]])[np.diff(self.hashes[order]) == 0]


def number_nodes(chunks: list[Chunk], names: list[str], space: Workspace) -> tuple[NodeNumbers, Ints]:
    """The nodes, and rows of (node, holder): a node that is blank, or has one referrer, may be part of it."""
    with space.scratch() as scratch:
        mentions = scratch.shuffle()
        run("Listing nodes", _list_mentions, enumerate(chunks), mentions)
        found = pl.concat(run("Numbering nodes", _count_mentions, mentions.parts, mentions)).sort("side", "hash")
    for side, id in found.select("side", "repeated_id").drop_nulls().head(1).iter_rows():
        advice = "give each row its own, or name another column with --id-column"
        raise AutoAlignError(f"{names[side]}: the id {id!r} is that of several rows: {advice}")
    starts = np.searchsorted(found["side"].to_numpy(), np.arange(len(names) + 1))
    nodes, held = (
        NodeNumbers(found["hash"].to_numpy(), starts, found["is_described"].to_numpy()),
        found.drop_nulls("holder"),
    )
    holders = [
        np.column_stack([nodes.of_hashes(held.filter(side=side)[end], side) for end in ("hash", "holder")])
        for side in range(len(names))
    ]
    return nodes, np.concatenate(holders)


def _list_mentions(job: tuple[int, Chunk], mentions: Shuffle) -> None:
    number, chunk = job
    rows = chunk.read()
    rows = rows.with_columns(head=pl.col("subject").hash(), tail=pl.col("value").hash())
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
    both = pl.concat([subjects, pointed_to], how="diagonal")
    mentions.write(number, both.with_columns(side=pl.lit(chunk.side, pl.Int16)), by="hash")


def _count_mentions(part: int, mentions: Shuffle) -> pl.DataFrame:
    has_holder = (pl.col("first").min() == pl.col("last").max()) | pl.col("is_blank").any()
    return (mentions.read(part).group_by("side", "hash")).agg(
        is_described=pl.col("contents").is_not_null().any(),
        holder=pl.when(has_holder).then(pl.col("first").min()),
        repeated_id=pl.when(pl.col("contents").min() != pl.col("contents").max()).then(pl.col("row_id").max()),
    )
