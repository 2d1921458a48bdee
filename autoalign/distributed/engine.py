"""The flow of a run in shards, top to bottom."""

import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from autoalign.arguments import check_sharded_arguments
from autoalign.core.arrays import Ints, Mask, mask_of
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT
from autoalign.distributed import workers
from autoalign.distributed.chunks import Chunk, read_chunks, readable_files
from autoalign.distributed.indexing import GraphIndex, index_graphs
from autoalign.distributed.nodes import number_nodes
from autoalign.distributed.partitioning import partition, single_shard
from autoalign.distributed.routing import ShardInputs
from autoalign.distributed.shards import NO_LINKS, ShardedAlignment, align_shards, ends, lowest_threshold
from autoalign.distributed.storage import Shuffle, Workspace
from autoalign.io.files import PathLike, check_folder
from autoalign.io.memory import IDLE_PROCESS, likely_need
from autoalign.settings import Settings

_STATEMENTS_IN_A_PART = 400_000
_LARGEST_DEFAULT, _SMALLEST_DEFAULT = 80_000, 1000
_FIRST_CORE, _LATER_CORE = 0.8, 0.5  # of a shard; a halo helps more once it has links
_SURE = 0.9
_MOST_PASSES, _LEAST_GAIN = 5, 0.02
_RETRIED_FOR_EACH_PENDING = 0.25


def align(
    source: PathLike, target: PathLike, *, shard_size: int | None = None, work_dir: PathLike = ".", **options: Any
) -> ShardedAlignment:
    """As `autoalign.align`, for files. All workers must see them and `work_dir`, where temporary files go."""
    settings = Settings.of(options)
    check_sharded_arguments(source, target, shard_size, settings)
    files = [readable_files(Path(given), settings.format) for given in (source, target)]
    all_files = (*files[0], *files[1])

    with _temporary(Path(work_dir)) as folder, workers.connected():
        workers.check_shared([*all_files, folder])
        chunks = read_chunks(files, settings, folder)
        space = Workspace(folder, math.ceil(sum(chunk.statements for chunk in chunks) / _STATEMENTS_IN_A_PART))
        nodes, holders = number_nodes(chunks, space)
        inputs = ShardInputs(chunks, nodes, settings)
        graphs = index_graphs(inputs, holders, shard_size or _default_size(chunks, nodes.sides), space)
        shard_size = shard_size or _default_size(chunks, graphs.sides)
        links, passes = _link(inputs, graphs, shard_size, space)

    links = links.sort(-pl.col("confidence"), "source", "target")
    triples = [sum(chunk.statements for chunk in chunks if chunk.side == side) for side in (0, 1)]
    sizes = list(zip(triples, np.bincount(graphs.sides, minlength=2).tolist(), strict=True))
    note = f"Shards of at most {shard_size:,} entities a side, in each pass: {', '.join(map(str, passes))}."
    result = ShardedAlignment(
        links, sizes, lowest_threshold(settings), threshold=MORE_LIKELY_THAN_NOT, notes=[note], inputs=all_files
    )
    return result.cut(settings.threshold, settings.min_precision)


def _link(inputs: ShardInputs, graphs: GraphIndex, shard_size: int, space: Workspace) -> tuple[pl.DataFrame, list[int]]:
    """The links, and how many shards each pass had. A later pass is for entities next to the newly linked."""
    count = len(graphs.sides)
    links, is_free, is_pending = NO_LINKS, np.ones(count, bool), np.ones(count, bool)
    if np.bincount(graphs.sides).max() <= shard_size:
        return align_shards("Aligning", inputs, graphs.entity, single_shard(graphs), links, space), [1]
    passes: list[int] = []
    while True:
        core_share = _LATER_CORE if passes else _FIRST_CORE
        with space.scratch() as scratch:
            likely = ends(links.filter(pl.col("confidence") >= MORE_LIKELY_THAN_NOT))
            shards = partition(graphs, likely, is_free, is_pending, shard_size, core_share, scratch)
            passes.append(shards.shards.shape[1])
            found = align_shards(f"Aligning, pass {len(passes)}", inputs, graphs.entity, shards, _sure(links), scratch)
        links = found if len(passes) == 1 else _merge_passes(links, found, count)

        was_free, is_free = is_free, ~mask_of(ends(_sure(links)).ravel(), count)
        gain = np.count_nonzero(was_free) - np.count_nonzero(is_free)
        if len(passes) == _MOST_PASSES or gain <= _LEAST_GAIN * np.count_nonzero(~is_free):
            return links, passes
        is_new, core = was_free & ~is_free, shards.core[shards.group]
        neighbours = workers.run("Following links", _across_cuts, graphs.edges.parts, graphs.edges, is_new, core)
        is_pending = is_free & mask_of(np.concatenate(neighbours), count)
        if not is_pending.any():
            return links, passes
        # Weights and confidences are fitted to a shard's own links, so it needs some easy ones too.
        linked = np.random.default_rng([inputs.settings.seed, len(passes)]).permutation(ends(_sure(links))[:, 0])
        is_pending[linked[: int(_RETRIED_FOR_EACH_PENDING * is_pending.sum() / 2)]] = True


def _merge_passes(earlier: pl.DataFrame, found: pl.DataFrame, count: int) -> pl.DataFrame:
    """A later link replaces an earlier one of the same entity, unless that is sure.

    Later shards are no fair sample, and misjudge how often names agree by chance. So their links need neighbours too.
    """

    def clear_of(links: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
        is_taken = mask_of(ends(others).ravel(), count)
        start, end = ends(links).T
        return links.filter(~is_taken[start] & ~is_taken[end])

    added = clear_of(found.filter("has_linked_neighbours"), _sure(earlier))
    return pl.concat([clear_of(earlier, added), added])


def _sure(links: pl.DataFrame) -> pl.DataFrame:
    return links.filter(pl.col("confidence") >= _SURE)


def _across_cuts(part: int, edges: Shuffle, is_new: Mask, core: Ints) -> Ints:
    """The entities with a neighbour that another shard has just linked."""
    entity, other = edges.read(part).to_numpy().T
    return np.unique(entity[is_new[other] & (core[entity] != core[other])])


def _default_size(chunks: list[Chunk], sides: Ints) -> int:
    """Half of what a worker could hold, as some shards have more facts than others."""
    need = likely_need(sum(chunk.statements for chunk in chunks), sum(chunk.bytes for chunk in chunks))
    share = (workers.memory_per_worker() - IDLE_PROCESS) / need / 2
    return int(np.clip(share * len(sides) / 2, _SMALLEST_DEFAULT, _LARGEST_DEFAULT))


@contextmanager
def _temporary(work_dir: Path) -> Iterator[Path]:
    check_folder(work_dir)
    work_dir.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".autoalign-", dir=work_dir, ignore_cleanup_errors=True) as folder:
        yield Path(folder).absolute()
