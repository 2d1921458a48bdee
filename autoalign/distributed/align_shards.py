"""Runs the ordinary `align` on each shard of a partition."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from autoalign.core.arrays import Ints, Mask, find, incidence
from autoalign.core.pairs import Pairs
from autoalign.distributed.links import NO_LINKS, link_rows, lowest_threshold, store
from autoalign.distributed.partitioning import Partition
from autoalign.distributed.routing import ShardInputs
from autoalign.distributed.storage import Shuffle, Workspace
from autoalign.distributed.workers import run
from autoalign.entities.entities import Entities
from autoalign.entities.rules import make_rules
from autoalign.linking.model import Model
from autoalign.pipeline import align_entities, fit_model
from autoalign.result.alignment import Alignment


@dataclass(frozen=True, eq=False)
class AlignmentPass:
    """What all shards of one pass are given."""

    name: str
    model: Model | None  # none to have each shard fit its own
    sure: pl.DataFrame  # the links of earlier passes that a shard is given as known, where they lie in its halo
    first_file: int  # the number under which its first shard stores its links
    results: Workspace


def fit_on(sample: Partition, inputs: ShardInputs, space: Workspace) -> Model | None:
    statements = inputs.route(sample.group, sample.shards, space, cuts_edges=True)
    return run("Fitting the model", _fit, sample.shares(), inputs, statements)[0]


def align_shards(plan: AlignmentPass, partition: Partition, inputs: ShardInputs, space: Workspace) -> pl.DataFrame:
    """The index of the links within the cores, and for each whether it `has_linked_neighbours`."""
    statements = inputs.route(partition.group, partition.shards, space, cuts_edges=True)
    start, end = partition.group[plan.sure.select("start", "end").to_numpy()].T
    row, shard = (partition.shards[start] * partition.shards[end]).nonzero()
    in_halos = plan.sure[row].with_columns(shard=shard).filter(partition.core[start[row]] != shard)
    known = space.shuffle(len(statements.parts))
    known.write(0, in_halos, by="shard")
    shared = replace(plan, sure=NO_LINKS), inputs, statements, known, partition.core[partition.group]
    return pl.concat(run(plan.name, _align, enumerate(partition.shares()), *shared))


def _fit(share: float, inputs: ShardInputs, statements: Shuffle) -> Model | None:
    if len(sides := inputs.described_sides(statements.read(0))) < 2:
        return None
    rules = replace(make_rules(sides[0], sides[1], inputs.settings, Pairs(), Pairs()), share=share)
    return fit_model(sides[0], sides[1], rules, inputs.settings, inputs.models)


def _align(
    job: tuple[int, float], plan: AlignmentPass, inputs: ShardInputs, statements: Shuffle, known: Shuffle, core: Ints
) -> pl.DataFrame:
    (shard, share), settings, nodes = job, inputs.settings, inputs.nodes
    if len(sides := inputs.described_sides(statements.read(shard))) < 2:
        return NO_LINKS.with_columns(has_linked_neighbours=False)
    source, target, given = sides[0], sides[1], known.read(shard)
    accepted = Pairs(_local(given["start"], source, 0, inputs), _local(given["end"], target, 1, inputs))
    accepted = accepted[(accepted.source >= 0) & (accepted.target >= 0)]
    rules = replace(make_rules(source, target, settings, accepted, Pairs()), share=share)
    result = align_entities(source, target, rules, settings, inputs.models, fitted=plan.model)

    result = result.above(lowest_threshold(settings))
    links = link_rows(result)
    start, end = nodes.numbers(links["source"], 0), nodes.numbers(links["target"], 1)
    links = links.with_columns(start=start, end=end, has_linked_neighbours=_have_linked_neighbours(result))
    # The halo lacks some of its neighbours and rivals. So only an entity's core may link it.
    return store(links.filter((core[start] == shard) & (core[end] == shard)), plan.first_file + shard, plan.results)


def _local(nodes: pl.Series, entities: Entities, side: int, inputs: ShardInputs) -> Ints:
    """The shard's own number for each node of the whole, or -1."""
    graph = entities.graph
    numbers = inputs.nodes.numbers(pl.Series(graph.nodes[: graph.iri_count], dtype=pl.String), side)
    order = np.argsort(numbers)
    return np.append(entities.stand_ins.meant[order], -1)[find(numbers[order], nodes.to_numpy())]


def _have_linked_neighbours(result: Alignment) -> Mask:
    """For each link, whether another joins a neighbour of its source to one of its target."""
    source, target, links = result.source, result.target, result.candidates.pairs[result.linked_rows]
    partners = incidence(links.source, links.target, (source.size, target.size))
    shared: Ints = ((source.adjacent[links.source] @ partners) * target.adjacent[links.target]).sum(axis=1)
    return shared > 0
