"""Aligns in passes: the first covers all entities, and each later one those next to the newly linked."""

import numpy as np
import polars as pl

from autoalign.core.arrays import Ints, Mask, mask_of
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT
from autoalign.distributed.align_shards import AlignmentPass, align_shards, fit_on
from autoalign.distributed.blocking import find_anchors
from autoalign.distributed.indexing import GraphIndex
from autoalign.distributed.links import NO_LINKS
from autoalign.distributed.partitioning import FIRST_CORE, lay_out, single_shard
from autoalign.distributed.routing import ShardInputs
from autoalign.distributed.storage import Shuffle, Workspace
from autoalign.distributed.workers import run

_LATER_CORE = 0.5  # of a shard; a halo helps more once it has links
_SURE = 0.9
_MOST_PASSES, _LEAST_GAIN = 5, 0.02
_RETRIED_FOR_EACH_PENDING = 0.25


def align_in_passes(
    inputs: ShardInputs, graphs: GraphIndex, shard_size: int, space: Workspace, results: Workspace
) -> tuple[pl.DataFrame, list[int]]:
    """The index of the links, and how many shards each pass had."""
    if np.bincount(graphs.sides).max() <= shard_size:
        whole = AlignmentPass("Aligning", None, NO_LINKS, 0, results)
        return align_shards(whole, single_shard(graphs), inputs, space), [1]
    count, model = len(graphs.sides), None
    links, is_free, is_pending = NO_LINKS, np.ones(count, bool), np.ones(count, bool)
    passes: list[int] = []
    while True:
        with space.scratch() as scratch:
            anchors, candidates = find_anchors(graphs, _ends(_sure(links), graphs), is_free, scratch)
            likely = _ends(links.filter(pl.col("confidence") >= MORE_LIKELY_THAN_NOT), graphs)
            together, core_share = [likely, graphs.namesakes, anchors], _LATER_CORE if passes else FIRST_CORE
            layout = lay_out(graphs, together, candidates, is_pending, shard_size, core_share, scratch)
            if not passes:
                model = fit_on(layout.sample(), inputs, scratch)
            shards = layout.partition()
            plan = AlignmentPass(f"Aligning, pass {len(passes) + 1}", model, _sure(links), sum(passes), results)
            found = align_shards(plan, shards, inputs, scratch)
        links = _merge_passes(links, found, graphs) if passes else found
        passes.append(shards.shards.shape[1])

        sure = _ends(_sure(links), graphs)
        was_free, is_free = is_free, ~mask_of(sure.ravel(), count)
        gain = np.count_nonzero(was_free) - np.count_nonzero(is_free)
        if len(passes) == _MOST_PASSES or gain <= _LEAST_GAIN * np.count_nonzero(~is_free):
            return links, passes
        core = np.zeros(count, np.int32)
        core[graphs.entity] = shards.core[shards.group]
        neighbours = run("Following links", _across_cuts, graphs.edges.parts, graphs.edges, was_free & ~is_free, core)
        is_pending = is_free & mask_of(np.concatenate(neighbours), count)
        if not is_pending.any():
            return links, passes
        # The evidence learns from a shard's own links, so a shard needs some easy ones too.
        linked = np.random.default_rng([inputs.settings.seed, len(passes)]).permutation(sure[:, 0])
        is_pending[linked[: int(_RETRIED_FOR_EACH_PENDING * is_pending.sum() / 2)]] = True


def _merge_passes(earlier: pl.DataFrame, found: pl.DataFrame, graphs: GraphIndex) -> pl.DataFrame:
    """A later link replaces an earlier one of the same entity, unless that is sure.

    Later shards are no fair sample, and misjudge how often names agree by chance. So their links need neighbours too.
    """

    def clear_of(links: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
        is_taken = mask_of(_ends(others, graphs).ravel(), len(graphs.sides))
        start, end = _ends(links, graphs).T
        return links.filter(~is_taken[start] & ~is_taken[end])

    added = clear_of(found.filter("has_linked_neighbours"), _sure(earlier))
    return pl.concat([clear_of(earlier, added), added])


def _sure(links: pl.DataFrame) -> pl.DataFrame:
    return links.filter(pl.col("confidence") >= _SURE)


def _ends(links: pl.DataFrame, graphs: GraphIndex) -> Ints:
    """Rows of each link's two entities."""
    return graphs.entity[links.select("start", "end").to_numpy()]


def _across_cuts(part: int, edges: Shuffle, is_new: Mask, core: Ints) -> Ints:
    """The entities with a neighbour that another shard has just linked."""
    entity, other = edges.read(part).to_numpy().T
    return np.unique(entity[is_new[other] & (core[entity] != core[other])])
