"""Cuts both graphs into matching shards, each a core of entities to link and a rim that gives them context."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from autoalign.core.arrays import Ints, Mask, incidence, mask_of
from autoalign.distributed.anchors import WHOLE, both_ways, find_anchors
from autoalign.distributed.groups import capped_groups, components, pack, sizes_of
from autoalign.distributed.spread import Spread, Workspace
from autoalign.distributed.survey import Survey
from autoalign.distributed.workers import run

_GROUPS_IN_A_CORE = 4  # at least


@dataclass(frozen=True, eq=False)
class Cut:
    group: Ints  # of each entity
    core: Ints  # for each group, the shard that decides its links; -1 for none
    shards: csr_array  # groups by the shards that hold them, in the core or in the rim


@dataclass(frozen=True, eq=False)
class Ties:
    """The edges and the offers that concern the groups to be placed."""

    edges: Spread
    offers: Spread
    degrees: Ints
    group: Ints
    is_placed: Mask  # of each group

    def read(self, part: int) -> tuple[Ints, Ints, Ints]:
        """Groups, other groups and weights. A hub says little about where its neighbours belong."""
        edges = self.edges.read(part).unique()
        entity, other = edges.to_numpy().T
        weight = (WHOLE / np.sqrt(self.degrees[entity] * self.degrees[other].astype(float))).astype(np.int32) + 1
        offers = self.offers.read(part).with_columns(pl.col("weight").clip(upper_bound=WHOLE) // 4)
        entity, other, weight = pl.concat([edges.with_columns(weight=weight), offers]).to_numpy().T
        start, end = self.group[entity], self.group[other]
        kept = self.is_placed[start] & (start != end)
        return start[kept], end[kept], weight[kept].astype(np.int64)


def whole(graphs: Survey) -> Cut:
    return Cut(np.zeros(len(graphs.sides), np.int32), np.zeros(1, np.int32), csr_array(np.ones((1, 1))))


def cut(
    graphs: Survey, links: Ints, is_free: Mask, is_due: Mask, core_size: int, shard_size: int, space: Workspace
) -> Cut:
    """Each entity that `is_due` gets into one core, with its partner, its anchor and all its namesakes."""
    count = len(graphs.sides)
    anchors, offers = find_anchors(graphs, links[~is_free[links[:, 0]]], is_free, space)
    group = capped_groups([links, graphs.namesakes, anchors], count, max(core_size // _GROUPS_IN_A_CORE, 2))
    sizes = sizes_of(group, graphs.sides)
    degrees = np.zeros(count, np.int32)
    for counted in run("Counting neighbours", _degrees, graphs.edges.parts, graphs.edges):
        degrees[counted[:, 0]] = counted[:, 1]
    ties = Ties(graphs.edges, offers, degrees, group, mask_of(group[is_due], len(sizes)))

    row = _in_a_row(ties, sizes.max(axis=1), core_size, space)
    row = row[ties.is_placed[row]]
    core = np.full(len(sizes), -1, np.int32)
    core[row] = pack(sizes[row], core_size)

    around = space.spread(core.max() + 1)
    run("Listing rims", _list_rims, ties.edges.parts, ties, core, around)
    rims = run("Choosing rims", _choose_rim, around.parts, around, core, sizes, shard_size)
    shard_of_rim = np.repeat(around.parts, list(map(len, rims)))
    shards = incidence(np.concatenate([row, *rims]), np.append(core[row], shard_of_rim), (len(sizes), len(rims)))
    return Cut(group, core, shards)


def _degrees(part: int, edges: Spread) -> Ints:
    return edges.read(part).unique().group_by("entity").len().to_numpy()


def _in_a_row(ties: Ties, sizes: Ints, core_size: int, space: Workspace) -> Ints:
    """The groups, in an order that keeps neighbours close: each cluster joins its closest, until it fills a core."""
    sizes = sizes * ties.is_placed
    clusters: list[Ints] = [np.arange(len(sizes), dtype=np.int32)]
    while True:
        cluster = clusters[-1]
        cluster_sizes = np.bincount(cluster, sizes)
        with space.scratch() as scratch:
            between = scratch.spread()
            run("Summing ties", _sum_ties, ties.edges.parts, ties, cluster, cluster_sizes < core_size / 2, between)
            closest = np.concatenate(run("Joining clusters", _closest, between.parts, between, cluster_sizes))
        if not len(closest):
            return np.lexsort(clusters)
        clusters.append(components(closest, len(cluster_sizes))[cluster])


def _sum_ties(part: int, ties: Ties, cluster: Ints, has_room: Mask, out: Spread) -> None:
    start, end, weight = ties.read(part)
    rows = pl.DataFrame({"entity": cluster[start], "other": cluster[end], "weight": weight})
    rows = both_ways(rows.filter(cluster[start] != cluster[end]).group_by("entity", "other").sum())
    out.write(part, rows.filter(has_room[rows["entity"].to_numpy()]), by="entity")


def _closest(part: int, between: Spread, sizes: Ints) -> Ints:
    rows = between.read(part).group_by("entity", "other").sum()
    closeness = rows["weight"] / (1 + sizes[rows["other"].to_numpy()])
    return rows.sort(-closeness, "other").group_by("entity").first().select("entity", "other").to_numpy()


def _list_rims(part: int, ties: Ties, core: Ints, out: Spread) -> None:
    start, end, weight = ties.read(part)
    rows = pl.DataFrame({"shard": core[start], "group": end, "weight": weight}).filter(core[start] != core[end])
    out.write(part, rows.group_by("shard", "group").sum(), by="shard")


def _choose_rim(shard: int, around: Spread, core: Ints, sizes: Ints, shard_size: int) -> Ints:
    """The groups that are most tied to the core for their size, as far as there is room."""
    group, weight = around.read(shard).group_by("group").agg(pl.sum("weight")).to_numpy().T
    ranked = group[np.lexsort((group, -weight / sizes[group].max(axis=1)))]
    room = shard_size - sizes[core == shard].sum(axis=0)
    return ranked[(np.cumsum(sizes[ranked], axis=0) <= room).all(axis=1)]
