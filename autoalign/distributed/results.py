"""The results of runs in shards. An `Alignment` or a `Clustering` would hold the inputs, which do not fit."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from autoalign.clustering.groups import clusters_of
from autoalign.core.arrays import Floats, Ints, distinct
from autoalign.core.link import Link
from autoalign.distributed.cluster_shards import members_of
from autoalign.distributed.groups import components
from autoalign.distributed.links import SortedLinks, stored
from autoalign.distributed.storage import RunFolder, Workspace
from autoalign.errors import AutoAlignError
from autoalign.io.files import PathLike
from autoalign.io.links.writing import Labels, stream_links
from autoalign.io.tables.writing import write_frames
from autoalign.result.link_set import LinkSet


@dataclass(frozen=True, eq=False, repr=False)
class ShardedAlignment(LinkSet):
    """The links of a run in shards. They stay in the run's folder, which goes with the last result that uses it."""

    folder: RunFolder
    sorted_links: SortedLinks
    lowest_threshold: float
    sizes: dict[str, int]  # each input's name and number of entities
    first_nodes: Ints  # of each input

    @cached_property
    def links(self) -> list[Link]:
        return [link for rows in self._batches() for link in _links(rows)]

    @property
    def chosen_confidences(self) -> Floats:
        return self.sorted_links.index["confidence"].to_numpy()

    @property
    def labels(self) -> Labels:
        return _labels(pl.concat(self._batches()))

    def above(self, threshold: float) -> Self:
        if threshold < self.lowest_threshold:
            raise AutoAlignError(f"the shards kept no links below {self.lowest_threshold:g}; run with this threshold")
        return super().above(threshold)

    def write(self, path: PathLike) -> None:
        stream_links(self.output(path), ((_links(rows), _labels(rows)) for rows in self._batches()))

    def summary(self) -> list[str]:
        linked = np.searchsorted(self.first_nodes, distinct(self._ends().ravel()), "right") - 1
        counts = zip(self.sizes.items(), np.bincount(linked, minlength=len(self.sizes)), strict=True)
        inputs = [f"{name}: {entities:,} entities, {count:,} linked." for (name, entities), count in counts]
        no_links = f"No links: no pair reaches the threshold {self.threshold:g}."
        return [*inputs, *self.notes, self.outcome() if len(linked) else no_links]

    def _batches(self) -> Iterator[pl.DataFrame]:
        return self.sorted_links.above(self.threshold)

    def _ends(self) -> Ints:
        return self.sorted_links.index.filter(pl.col("confidence") >= self.threshold).select("start", "end").to_numpy()


@dataclass(frozen=True, eq=False, repr=False)
class ShardedClustering(ShardedAlignment):
    """Each cluster lies within one shard. They are listed and numbered shard by shard, the largest of each first."""

    space: Workspace
    shards: int

    @cached_property
    def clusters(self) -> list[list[str]]:
        return [cluster for _, clusters in self._by_shard() for cluster in clusters]

    @cached_property
    def cluster_of(self) -> dict[str, int]:
        return {entity: id for id, cluster in enumerate(self.clusters, 1) for entity in cluster}

    def cluster_frame(self) -> pl.DataFrame:
        """Each entity's cluster, with the columns cluster, entity, input, id and label."""
        return pl.concat(self._cluster_frames())

    def write_clusters(self, path: PathLike) -> None:
        """Writes each entity's cluster as the extension says: .csv, .tsv or .parquet."""
        write_frames(self.output(path), self._cluster_frames(), ids=("entity", "id"))

    def summary(self) -> list[str]:
        *lines, outcome = super().summary()
        if len(ends := self._ends()):
            nodes, places = np.unique(ends.ravel(), return_inverse=True)
            sizes = np.bincount(components(places.reshape(-1, 2), len(nodes)))
            lines.append(f"Clusters: {len(sizes):,}, the largest of {sizes.max():,} entities.")
        return [*lines, outcome]

    def _by_shard(self) -> Iterator[tuple[pl.DataFrame, list[list[str]]]]:
        for shard in range(self.shards):
            members = members_of(shard, self.space)
            links = stored(shard, self.space).filter(pl.col("confidence") >= self.threshold)
            yield members, clusters_of(links.select("source", "target").iter_rows(), members["entity"])

    def _cluster_frames(self) -> Iterator[pl.DataFrame]:
        first = 1
        for members, clusters in self._by_shard():
            ids = {entity: id for id, cluster in enumerate(clusters, first) for entity in cluster}
            cluster = pl.Series("cluster", [ids[entity] for entity in members["entity"]], pl.Int64)
            yield members.insert_column(0, cluster).sort("cluster", maintain_order=True)
            first += len(clusters)


def _links(rows: pl.DataFrame) -> list[Link]:
    return [Link(*row) for row in rows.select("source", "target", "confidence", "relation").iter_rows()]


def _labels(rows: pl.DataFrame) -> Labels:
    source, target = (dict(rows.select(end, f"{end}_label").iter_rows()) for end in ("source", "target"))
    return source.get, target.get
