"""Partitions the inputs as one pool, and runs the ordinary `cluster` on each shard."""

from dataclasses import replace

import numpy as np
import polars as pl

from autoalign.clustering.pairings import pairings
from autoalign.clustering.pool import Pool
from autoalign.core.arrays import Ints
from autoalign.core.pairs import Pairs
from autoalign.distributed.blocking import find_anchors, strong_candidates
from autoalign.distributed.indexing import GraphIndex
from autoalign.distributed.links import link_rows, lowest_threshold, store
from autoalign.distributed.partitioning import FIRST_CORE, lay_out, single_shard
from autoalign.distributed.roster import PoolIndex
from autoalign.distributed.routing import ShardInputs
from autoalign.distributed.storage import Shuffle, Workspace
from autoalign.distributed.workers import run
from autoalign.io.links.known import as_nodes
from autoalign.io.links.listing import Listing
from autoalign.pipeline import PoolModels, cluster_entities, fit_model


def cluster_shards(
    inputs: ShardInputs,
    graphs: GraphIndex,
    index: PoolIndex,
    inseparable: Ints,
    shard_size: int,
    space: Workspace,
    results: Workspace,
) -> tuple[pl.DataFrame, int]:
    """The index of the links, and how many shards there were. `inseparable` are rows of two nodes."""
    partition, everyone = single_shard(graphs), np.ones(len(graphs.sides), bool)
    fitted: PoolModels = {}
    if len(everyone) > shard_size:
        given = graphs.entity[inseparable]
        anchors, candidates = find_anchors(graphs, given[:0], everyone, space)
        together = [given, strong_candidates(candidates), anchors, graphs.namesakes]
        layout = lay_out(graphs, together, candidates, everyone, shard_size, FIRST_CORE, space, never_cut=given)
        sample, partition = layout.sample(), layout.partition()
        statements = inputs.route(sample.group, sample.shards, space, cuts_edges=True)
        (fitted,) = run("Fitting the model", _fit, sample.shares(), inputs, statements, index)
    statements = inputs.route(partition.group, partition.shards, space, cuts_edges=True)
    shared = inputs, statements, index, fitted, partition.core[partition.group], results
    return pl.concat(run("Clustering", _cluster, enumerate(partition.shares()), *shared)), len(statements.parts)


def members_of(shard: int, results: Workspace) -> pl.DataFrame:
    """The entities of a shard's core, with the columns entity, input, id and label."""
    return pl.read_ipc((results.folder / f"members-{shard}").read_bytes())


def _fit(share: float, inputs: ShardInputs, statements: Shuffle, index: PoolIndex) -> PoolModels:
    settings, pool = inputs.settings, _pool(statements.read(0), inputs, index)
    fitted = {}
    for pairing in pairings(pool, with_duplicates=settings.cardinality != "one-to-one"):
        rules = replace(pairing.rules(settings, *_decisions(pool, index)), share=share)
        fitted[pairing.names] = fit_model(*pairing.sides, rules, settings, inputs.models)
    return fitted


def _cluster(
    job: tuple[int, float],
    inputs: ShardInputs,
    statements: Shuffle,
    index: PoolIndex,
    fitted: PoolModels,
    core: Ints,
    results: Workspace,
) -> pl.DataFrame:
    (shard, share), settings = job, inputs.settings
    pool = _pool(statements.read(shard), inputs, index)
    result = cluster_entities(pool, *_decisions(pool, index), settings, inputs.models, share=share, fitted=fitted)
    result = result.above(lowest_threshold(settings))

    members = result.cluster_frame().drop("cluster")
    node = np.zeros(len(members), np.int32)
    for side, name in enumerate(index.names):
        is_of_side = (members["input"] == name).to_numpy()
        node[is_of_side] = inputs.nodes.numbers(members["id"].filter(is_of_side), side)
    # Links stay within a core, so that a whole cluster obeys the decisions that its one shard has seen.
    members = members.with_columns(node=node).filter(core[node] == shard).sort(pl.col("node").min().over("entity"))
    members.drop("node").write_ipc(results.folder / f"members-{shard}", compression="lz4")
    nodes = members.group_by("entity").agg(pl.col("node").min())
    links = link_rows(result).join(nodes.select(source="entity", start="node"), on="source")
    return store(links.join(nodes.select(target="entity", end="node"), on="target"), shard, results)


def _pool(rows: pl.DataFrame, inputs: ShardInputs, index: PoolIndex) -> Pool:
    sides, settings = inputs.described_sides(rows), inputs.settings
    names, is_ambiguous = [index.names[side] for side in sides], [index.is_ambiguous[side] for side in sides]
    return Pool(list(sides.values()), names, settings.type_predicates, settings.name, settings.ignore, is_ambiguous)


def _decisions(pool: Pool, index: PoolIndex) -> tuple[Pairs, Pairs]:
    """The accepted and the rejected links that lie in the shard."""
    entities = pl.Series(pool.graph.nodes[: pool.graph.iri_count], dtype=pl.String).implode()
    here = index.known.filter(pl.col("source").is_in(entities) & pl.col("target").is_in(entities))
    links, rejected = (here.filter(is_accepted=kind).select("source", "target").rows() for kind in (True, False))
    accepted_pairs, rejected_pairs = as_nodes(Listing(links, rejected), pool.graph, pool.graph)
    return pool.turned(accepted_pairs), pool.turned(rejected_pairs)
