"""Partitions the inputs into shards, each a core of entities to link and a halo that gives them context.

Entities are joined into groups, and the groups are ordered by agglomerative clustering over their ties. A tie is an
edge of a graph or a candidate pair, as a row of entity, other and weight. Its ends may also be groups or clusters.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from autoalign.core.arrays import Ints, Mask, incidence, mask_of
from autoalign.distributed.blocking import UNIT_WEIGHT, both_ways
from autoalign.distributed.groups import capped_groups, components, pack, sizes_of
from autoalign.distributed.indexing import GraphIndex
from autoalign.distributed.storage import Shuffle, Workspace
from autoalign.distributed.workers import run

FIRST_CORE = 0.8  # of a shard

_GROUPS_IN_A_CORE = 4  # at least
_BLOCKS_IN_A_SAMPLE = 16
_STRONGEST_CANDIDATE = UNIT_WEIGHT // 8  # as a tie; like an edge between two entities with eight neighbours each


@dataclass(frozen=True, eq=False)
class Partition:
    """Which shards hold each node."""

    group: Ints  # of each node
    core: Ints  # for each group, the shard that decides its links; -1 for none
    shards: csr_array  # groups by the shards that hold them, in the core or in the halo

    def shares(self) -> list[float]:
        """Of all nodes, that each shard holds."""
        shares: list[float] = (self.shards.T @ np.bincount(self.group) / len(self.group)).tolist()
        return shares


def single_shard(graphs: GraphIndex) -> Partition:
    return Partition(np.zeros(len(graphs.entity), np.int32), np.zeros(1, np.int32), csr_array(np.ones((1, 1))))


@dataclass(frozen=True, eq=False)
class Layout:
    """The groups to be placed, in an order that keeps those with strong ties close."""

    group: Ints  # of each node
    sizes: Ints  # of each group, on each side
    order: Ints
    ties: Shuffle
    core_size: int
    core_share: float
    space: Workspace

    def partition(self) -> Partition:
        return self._with_halos(self.order, pack(self.sizes[self.order], self.core_size))

    def sample(self) -> Partition:
        """One shard that stands for all: a systematic sample of the order, in blocks that keep neighbours together."""
        block = pack(self.sizes[self.order], self.core_size // _BLOCKS_IN_A_SAMPLE)
        step = max(self.sizes[self.order].sum(axis=0).max() / self.core_size, 1)
        groups = self.order[np.isin(block, np.arange(min(step / 2, block[-1]), block[-1] + 1, step).astype(int))]
        groups = groups[: np.searchsorted(self.sizes[groups].cumsum(axis=0).max(axis=1), self.core_size) + 1]
        return self._with_halos(groups, np.zeros(len(groups), np.int32))

    def _with_halos(self, groups: Ints, shard_of_group: Ints) -> Partition:
        core = np.full(len(self.sizes), -1, np.int32)
        core[groups] = shard_of_group
        around = self.space.shuffle(core.max() + 1)
        run("Listing halos", _list_halos, self.ties.parts, self.ties, core, around)
        halos = run("Choosing halos", _choose_halo, around.parts, around, core, self.sizes, self.core_share)
        shard = np.append(shard_of_group, np.repeat(around.parts, list(map(len, halos))))
        return Partition(self.group, core, incidence(np.concatenate([groups, *halos]), shard, (len(core), len(halos))))


def lay_out(
    graphs: GraphIndex,
    together: Sequence[Ints],
    candidates: Shuffle,
    is_pending: Mask,
    shard_size: int,
    core_share: float,
    space: Workspace,
    never_cut: Ints | None = None,
) -> Layout:
    """Places the entities that are pending, and their candidates.

    `together` are rows of two entities that go into one group while there is room, the most important first.
    Those that are `never_cut` must come first among them.
    """
    count, core_size = len(graphs.sides), int(shard_size * core_share)
    largest = 0 if never_cut is None else np.bincount(components(never_cut, count)).max()
    group = capped_groups(together, count, max(core_size // _GROUPS_IN_A_CORE, largest))
    sizes = sizes_of(group, graphs.sides)
    wanted = np.concatenate(run("Following candidates", _candidates_of, candidates.parts, candidates, is_pending))
    is_placed = mask_of(np.append(group[is_pending], group[wanted]), len(sizes))
    ties = space.shuffle()
    run("Weighing ties", _weigh, ties.parts, graphs.edges, graphs.degrees, candidates, group, is_placed, ties)
    order = _cluster_order(ties, sizes.max(axis=1) * is_placed, core_size, space)
    return Layout(group[graphs.entity], sizes, order[is_placed[order]], ties, core_size, core_share, space)


def _candidates_of(part: int, candidates: Shuffle, is_pending: Mask) -> Ints:
    entity, other, _ = both_ways(candidates.read(part)).to_numpy().T
    return np.unique(other[is_pending[entity]])


def _weigh(
    part: int, edges: Shuffle, degrees: Ints, candidates: Shuffle, group: Ints, is_placed: Mask, out: Shuffle
) -> None:
    """The ties of the groups to be placed. A hub says little about where its neighbours belong."""
    neighbours = edges.read(part).unique()
    weight = np.ceil(UNIT_WEIGHT / np.sqrt(degrees[neighbours.to_numpy()].prod(axis=1, dtype=float))).astype(np.int64)
    paired = candidates.read(part).with_columns(
        pl.col("weight").clip(upper_bound=UNIT_WEIGHT) * _STRONGEST_CANDIDATE // UNIT_WEIGHT
    )
    ties = _merged(pl.concat([neighbours.with_columns(weight=weight), paired], how="vertical_relaxed"), group)
    out.write(part, ties.filter(is_placed[ties["entity"].to_numpy()]), by="entity")


def _merged(ties: pl.DataFrame, label: Ints) -> pl.DataFrame:
    """The ties between labels: the sums of those between their members."""
    ties = ties.with_columns(entity=label[ties["entity"].to_numpy()], other=label[ties["other"].to_numpy()])
    return ties.filter(pl.col("entity") != pl.col("other")).group_by("entity", "other").sum()


def _cluster_order(ties: Shuffle, sizes: Ints, core_size: int, space: Workspace) -> Ints:
    """The groups, in an order that keeps neighbours close: each cluster joins its closest, until it fills a core."""
    between = space.shuffle()
    run("Mirroring ties", _mirror, ties.parts, ties, between)
    clusters: list[Ints] = [np.arange(len(sizes), dtype=np.int32)]
    while len(closest := np.concatenate(run("Joining clusters", _closest, ties.parts, between, sizes, core_size))):
        label, finer, between = components(closest, len(sizes)), between, space.shuffle()
        run("Merging ties", _merge, ties.parts, finer, label, between)
        clusters.append(label[clusters[-1]])
        sizes = np.bincount(label, sizes).astype(np.int64)
    return np.lexsort(clusters)


def _mirror(part: int, ties: Shuffle, out: Shuffle) -> None:
    out.write(part, both_ways(ties.read(part)), by="entity")


def _merge(part: int, ties: Shuffle, label: Ints, out: Shuffle) -> None:
    out.write(part, _merged(ties.read(part), label), by="entity")


def _closest(part: int, between: Shuffle, sizes: Ints, core_size: int) -> Ints:
    ties = between.read(part)
    ties = ties.filter(sizes[ties["entity"].to_numpy()] < core_size / 2).group_by("entity", "other").sum()
    closeness = ties["weight"] / (1 + sizes[ties["other"].to_numpy()])
    return ties.sort(-closeness, "other").group_by("entity").first().select("entity", "other").to_numpy()


def _list_halos(part: int, ties: Shuffle, core: Ints, out: Shuffle) -> None:
    start, end, weight = ties.read(part).to_numpy().T
    rows = pl.DataFrame({"shard": core[start], "group": end, "weight": weight})
    rows = rows.filter((core[start] >= 0) & (core[start] != core[end]))
    out.write(part, rows.group_by("shard", "group").sum(), by="shard")


def _choose_halo(shard: int, around: Shuffle, core: Ints, sizes: Ints, core_share: float) -> Ints:
    """The groups that are most tied to the core for their size, as far as there is room."""
    group, weight = around.read(shard).group_by("group").agg(pl.sum("weight")).to_numpy().T
    ranked = group[np.lexsort((group, -weight / sizes[group].max(axis=1)))]
    in_core = sizes[core == shard].sum(axis=0)
    room = in_core.max() / core_share - in_core
    return ranked[(np.cumsum(sizes[ranked], axis=0) <= room).all(axis=1)]
