"""The flow of a run in shards, top to bottom."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from autoalign.arguments import check_cluster_arguments, check_sharded_arguments
from autoalign.clustering.roster import input_names
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT
from autoalign.distributed import workers
from autoalign.distributed.chunks import Chunk, read_chunks, readable_files
from autoalign.distributed.cluster_shards import cluster_shards
from autoalign.distributed.indexing import GraphIndex, index_graphs
from autoalign.distributed.links import SortedLinks, lowest_threshold
from autoalign.distributed.nodes import number_nodes
from autoalign.distributed.passes import align_in_passes
from autoalign.distributed.results import ShardedAlignment, ShardedClustering
from autoalign.distributed.roster import index_pool
from autoalign.distributed.routing import ShardInputs
from autoalign.distributed.storage import RunFolder, Workspace
from autoalign.io.files import PathLike
from autoalign.io.inputs import all_input_files, listed_inputs
from autoalign.io.links.known import Known, read_known
from autoalign.io.memory import IDLE_PROCESS, likely_need
from autoalign.settings import Settings

_STATEMENTS_IN_A_PART = 400_000
_LARGEST_DEFAULT, _SMALLEST_DEFAULT = 80_000, 1000


def align(
    source: PathLike, target: PathLike, *, shard_size: int | None = None, work_dir: PathLike = ".", **options: Any
) -> ShardedAlignment:
    """As `autoalign.align`, for files. All workers must see them and `work_dir`, where temporary files go."""
    settings = Settings.of(options)
    check_sharded_arguments([source, target], shard_size, settings)
    with _started({"Source": source, "Target": target}, settings, shard_size, work_dir, is_pooled=False) as run:
        links, passes = align_in_passes(run.inputs, run.graphs, run.shard_size, run.scratch, run.results)
        note = f"Shards of at most {run.shard_size:,} entities a side, in each pass: {', '.join(map(str, passes))}."
        result = ShardedAlignment(**run.outcome(links), notes=[note], inputs=run.files)
    return result.cut(settings.threshold, settings.min_precision)


def cluster(
    *inputs: PathLike | Sequence[PathLike],
    known: Known | None = None,
    shard_size: int | None = None,
    work_dir: PathLike = ".",
    **options: Any,
) -> ShardedClustering:
    """As `autoalign.cluster`, for files. All workers must see them and `work_dir`, where temporary files go."""
    settings, paths = Settings.of(options), listed_inputs(inputs)
    check_cluster_arguments(paths, known, (), settings)
    check_sharded_arguments(paths, shard_size, settings)
    names, decisions = input_names(paths), read_known(known)
    with _started(dict(zip(names, paths, strict=True)), settings, shard_size, work_dir, is_pooled=True) as run:
        pool, inseparable = index_pool(run.inputs, names, decisions, known)
        links, shards = cluster_shards(
            run.inputs, run.graphs, pool, inseparable, run.shard_size, run.scratch, run.results
        )
        accepted = int(pool.known["is_accepted"].sum())
        notes = [f"Known: {accepted:,} links accepted, {len(pool.known) - accepted:,} rejected."] if decisions else []
        notes.append(f"Shards of at most {run.shard_size:,} entities: {shards}.")
        files = (*run.files, *all_input_files([known], settings.format))
        result = ShardedClustering(**run.outcome(links), notes=notes, inputs=files, space=run.results, shards=shards)
    return result.cut(settings.threshold, settings.min_precision)


@dataclass(frozen=True, eq=False)
class _Run:
    """A run whose inputs are read and indexed."""

    files: tuple[Path, ...]
    inputs: ShardInputs
    graphs: GraphIndex
    sizes: dict[str, int]
    shard_size: int
    folder: RunFolder
    results: Workspace
    scratch: Workspace

    def outcome(self, links: pl.DataFrame) -> dict[str, Any]:
        """The fields that both kinds of result have."""
        return {
            "folder": self.folder,
            "sorted_links": SortedLinks.of(links, self.results),
            "lowest_threshold": lowest_threshold(self.inputs.settings),
            "sizes": self.sizes,
            "first_nodes": self.inputs.nodes.starts[:-1],
            "threshold": MORE_LIKELY_THAN_NOT,
        }


@contextmanager
def _started(
    paths: dict[str, PathLike], settings: Settings, shard_size: int | None, work_dir: PathLike, is_pooled: bool
) -> Iterator[_Run]:
    """Connects to Ray, then reads and indexes the inputs, which are given by name. Only results outlast the block."""
    files = [readable_files(Path(path), settings.format) for path in paths.values()]
    all_files, folder = tuple(file for of_input in files for file in of_input), RunFolder(Path(work_dir))
    try:
        with Workspace(folder.path, 1).scratch() as reading, workers.connected():
            workers.check_shared([*all_files, folder.path])
            chunks = read_chunks(files, settings, reading.folder)
            space = Workspace(reading.folder, math.ceil(sum(c.statements for c in chunks) / _STATEMENTS_IN_A_PART))
            nodes, holders = number_nodes(chunks, list(paths), space)
            inputs, sides = ShardInputs(chunks, nodes, settings), 1 if is_pooled else 2
            piece_size = shard_size or _default_size(chunks, len(nodes.hashes) / sides)
            graphs = index_graphs(inputs, holders, piece_size, is_pooled, space)
            shard_size = shard_size or _default_size(chunks, len(graphs.sides) / sides)
            sizes = dict(zip(paths, graphs.counts, strict=True))
            yield _Run(all_files, inputs, graphs, sizes, shard_size, folder, Workspace(folder.path, 1), space)
    except BaseException:
        folder.delete()
        raise


def _default_size(chunks: list[Chunk], entities_a_side: float) -> int:
    """Half of what a worker could hold, as some shards have more facts than others."""
    need = likely_need(sum(chunk.statements for chunk in chunks), sum(chunk.bytes for chunk in chunks))
    share = (workers.memory_per_worker() - IDLE_PROCESS) / need / 2
    return int(np.clip(share * entities_a_side, _SMALLEST_DEFAULT, _LARGEST_DEFAULT))
