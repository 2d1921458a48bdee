"""Cuts both graphs into matching shards, each a core of entities to link and a rim that gives them context.

A table of ties has the columns entity, other and weight. Its numbers may be those of groups, or of clusters of groups.
"""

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
_STRONGEST_OFFER = WHOLE // 8  # as a tie; like an edge between two entities with eight neighbours each


@dataclass(frozen=True, eq=False)
class Cut:
    group: Ints  # of each entity
    core: Ints  # for each group, the shard that decides its links; -1 for none
    shards: csr_array  # groups by the shards that hold them, in the core or in the rim


def whole(graphs: Survey) -> Cut:
    return Cut(np.zeros(len(graphs.sides), np.int32), np.zeros(1, np.int32), csr_array(np.ones((1, 1))))


def cut(
    graphs: Survey, links: Ints, is_free: Mask, is_due: Mask, shard_size: int, core_share: float, space: Workspace
) -> Cut:
    """Each entity that `is_due` gets into one core, with its partner, its anchor and all its namesakes."""
    count, core_size = len(graphs.sides), int(shard_size * core_share)
    anchors, offers = find_anchors(graphs, links[~is_free[links[:, 0]]], is_free, space)
    group = capped_groups([links, graphs.namesakes, anchors], count, core_size // _GROUPS_IN_A_CORE)
    sizes = sizes_of(group, graphs.sides)
    offered = np.concatenate(run("Following offers", _offered, offers.parts, offers, is_due))
    is_placed = mask_of(np.append(group[is_due], group[offered]), len(sizes))
    ties = space.spread()
    run("Weighing ties", _weigh, ties.parts, graphs.edges, graphs.degrees, offers, group, is_placed, ties)

    row = _in_a_row(ties, sizes.max(axis=1) * is_placed, core_size, space)
    row = row[is_placed[row]]
    core = np.full(len(sizes), -1, np.int32)
    core[row] = pack(sizes[row], core_size)

    around = space.spread(core.max() + 1)
    run("Listing rims", _list_rims, ties.parts, ties, core, around)
    rims = run("Choosing rims", _choose_rim, around.parts, around, core, sizes, core_share)
    shard_of_rim = np.repeat(around.parts, list(map(len, rims)))
    shards = incidence(np.concatenate([row, *rims]), np.append(core[row], shard_of_rim), (len(sizes), len(rims)))
    return Cut(group, core, shards)


def _offered(part: int, offers: Spread, is_due: Mask) -> Ints:
    entity, other, _ = both_ways(offers.read(part)).to_numpy().T
    return np.unique(other[is_due[entity]])


def _weigh(part: int, edges: Spread, degrees: Ints, offers: Spread, group: Ints, is_placed: Mask, out: Spread) -> None:
    """The ties of the groups to be placed. A hub says little about where its neighbours belong."""
    neighbours = edges.read(part).unique()
    weight = np.ceil(WHOLE / np.sqrt(degrees[neighbours.to_numpy()].prod(axis=1, dtype=float))).astype(np.int64)
    offered = offers.read(part).with_columns(pl.col("weight").clip(upper_bound=WHOLE) * _STRONGEST_OFFER // WHOLE)
    ties = _merged(pl.concat([neighbours.with_columns(weight=weight), offered], how="vertical_relaxed"), group)
    out.write(part, ties.filter(is_placed[ties["entity"].to_numpy()]), by="entity")


def _merged(ties: pl.DataFrame, label: Ints) -> pl.DataFrame:
    """The ties between the sets that have one label."""
    ties = ties.with_columns(entity=label[ties["entity"].to_numpy()], other=label[ties["other"].to_numpy()])
    return ties.filter(pl.col("entity") != pl.col("other")).group_by("entity", "other").sum()


def _in_a_row(ties: Spread, sizes: Ints, core_size: int, space: Workspace) -> Ints:
    """The groups, in an order that keeps neighbours close: each cluster joins its closest, until it fills a core."""
    between = space.spread()
    run("Mirroring ties", _mirror, ties.parts, ties, between)
    clusters: list[Ints] = [np.arange(len(sizes), dtype=np.int32)]
    while len(closest := np.concatenate(run("Joining clusters", _closest, ties.parts, between, sizes, core_size))):
        label, finer, between = components(closest, len(sizes)), between, space.spread()
        run("Merging ties", _merge, ties.parts, finer, label, between)
        clusters.append(label[clusters[-1]])
        sizes = np.bincount(label, sizes).astype(np.int64)
    return np.lexsort(clusters)


def _mirror(part: int, ties: Spread, out: Spread) -> None:
    out.write(part, both_ways(ties.read(part)), by="entity")


def _merge(part: int, ties: Spread, label: Ints, out: Spread) -> None:
    out.write(part, _merged(ties.read(part), label), by="entity")


def _closest(part: int, between: Spread, sizes: Ints, core_size: int) -> Ints:
    ties = between.read(part)
    ties = ties.filter(sizes[ties["entity"].to_numpy()] < core_size / 2).group_by("entity", "other").sum()
    closeness = ties["weight"] / (1 + sizes[ties["other"].to_numpy()])
    return ties.sort(-closeness, "other").group_by("entity").first().select("entity", "other").to_numpy()


def _list_rims(part: int, ties: Spread, core: Ints, out: Spread) -> None:
    start, end, weight = ties.read(part).to_numpy().T
    rows = pl.DataFrame({"shard": core[start], "group": end, "weight": weight}).filter(core[start] != core[end])
    out.write(part, rows.group_by("shard", "group").sum(), by="shard")


def _choose_rim(shard: int, around: Spread, core: Ints, sizes: Ints, core_share: float) -> Ints:
    """The groups that are most tied to the core for their size, as far as there is room."""
    group, weight = around.read(shard).group_by("group").agg(pl.sum("weight")).to_numpy().T
    ranked = group[np.lexsort((group, -weight / sizes[group].max(axis=1)))]
    in_core = sizes[core == shard].sum(axis=0)
    room = in_core.max() / core_share - in_core
    return ranked[(np.cumsum(sizes[ranked], axis=0) <= room).all(axis=1)]
