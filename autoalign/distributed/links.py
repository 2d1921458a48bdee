"""The links that shards find. They stay in the shared folder, and the driver holds a few numbers for each."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from autoalign.core.pairs import MORE_LIKELY_THAN_NOT
from autoalign.distributed.storage import Shuffle, Workspace
from autoalign.distributed.workers import run
from autoalign.result.alignment import Alignment
from autoalign.settings import Settings

_LINKS_IN_A_BATCH = 100_000

LINK_COLUMNS = pl.Schema(
    {
        "source": pl.String,
        "target": pl.String,
        "confidence": pl.Float64,
        "relation": pl.String,
        "source_label": pl.String,
        "target_label": pl.String,
    }
)
# The index of links: each one's two nodes, and where the rest of it is stored
NO_LINKS = pl.DataFrame(
    schema={"start": pl.Int32, "end": pl.Int32, "confidence": pl.Float64, "file": pl.Int32, "row": pl.UInt32}
)


def lowest_threshold(settings: Settings) -> float:
    """The confidence from which shards report links. Later passes need the likely ones, whatever the threshold."""
    return MORE_LIKELY_THAN_NOT if settings.threshold is None else min(settings.threshold, MORE_LIKELY_THAN_NOT)


def link_rows(result: Alignment) -> pl.DataFrame:
    source_name, target_name = result.labels
    rows = [
        (link.source, link.target, link.confidence, link.relation, source_name(link.source), target_name(link.target))
        for link in result.links
    ]
    return pl.DataFrame(rows, LINK_COLUMNS, orient="row")


def store(links: pl.DataFrame, file: int, space: Workspace) -> pl.DataFrame:
    """Stores a shard's links, which also have a `start` and an `end`. Returns their index, with any further columns."""
    links = links.sort(-pl.col("confidence"), "source", "target")
    links.select(LINK_COLUMNS.names()).write_ipc(space.folder / f"links-{file}", compression="lz4")
    index = links.with_row_index("row").with_columns(file=pl.lit(file, pl.Int32))
    return index.select(*NO_LINKS.columns, pl.exclude(*NO_LINKS.columns, *LINK_COLUMNS))


def stored(file: int, space: Workspace) -> pl.DataFrame:
    return pl.read_ipc((space.folder / f"links-{file}").read_bytes())


@dataclass(frozen=True, eq=False)
class SortedLinks:
    """The most confident first, and among equals shard by shard."""

    index: pl.DataFrame
    batches: Shuffle

    @classmethod
    def of(cls, index: pl.DataFrame, space: Workspace) -> "SortedLinks":
        index = index.sort(-pl.col("confidence"), "file", "row")
        batches = space.shuffle(len(index) // _LINKS_IN_A_BATCH + 1)
        places = index.select("file", "row").with_row_index("position")
        places = places.with_columns(batch=pl.col("position") // _LINKS_IN_A_BATCH)
        run("Sorting links", _distribute, places.partition_by("file"), space, batches)
        return cls(index.select("start", "end", "confidence"), batches)

    def above(self, threshold: float) -> Iterator[pl.DataFrame]:
        """One or more batches."""
        if not len(self.index):
            yield LINK_COLUMNS.to_frame()
            return
        for batch in self.batches.parts:
            rows = self.batches.read(batch).sort("position").select(LINK_COLUMNS.names())
            yield rows.filter(pl.col("confidence") >= threshold)


def _distribute(places: pl.DataFrame, space: Workspace, batches: Shuffle) -> None:
    file = places["file"][0]
    batches.write(file, stored(file, space)[places["row"]].hstack(places.select("position", "batch")), by="batch")
