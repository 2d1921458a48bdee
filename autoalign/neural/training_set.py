"""What the published model is trained on, as plain data that another process can be given."""

from dataclasses import dataclass

import numpy as np

from autoalign.core.arrays import Ints, joint_keys, number, numbering, spans
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.neural.proximity import ProximityGraph, proximity_graph
from autoalign.settings import Settings
from autoalign.task import Task

_PATHS_A_TRIPLE = 2


@dataclass(frozen=True, eq=False)
class JointTriples:
    """Both graphs' triples in one numbering."""

    nodes: int  # the source's, then the target's
    predicates: int
    values: list[str]
    edges: Ints
    attributes: Ints


@dataclass(frozen=True, eq=False)
class GraphShape:
    size: int
    predicate_ids: Ints


@dataclass(frozen=True, eq=False)
class TrainingSet:
    source: GraphShape
    target: GraphShape
    swapped: bool  # whether the target's nodes come first in `triples`
    proximity: ProximityGraph
    triples: JointTriples
    known: Pairs
    settings: Settings


def training_set(task: Task) -> TrainingSet:
    source, target = task.source, task.target
    # The smaller graph goes first, so that the random draws are the same when the inputs are swapped.
    swapped = (len(source.graph), source.graph.nodes) > (len(target.graph), target.graph.nodes)
    step = -1 if swapped else 1
    first, second = [source, target][::step]
    aligned_types = sorted([pair.source, pair.target][::step] for pair in task.type_pairs)
    proximity = proximity_graph(first, second, aligned_types)
    source_ids, target_ids = proximity.predicate_ids[::step]
    triples = _joint_triples(first, second, proximity, task.settings.transitivity)
    sides = GraphShape(source.size, source_ids), GraphShape(target.size, target_ids)
    return TrainingSet(*sides, swapped, proximity, triples, task.rules.accepted, task.settings)


def _joint_triples(source: Entities, target: Entities, proximity: ProximityGraph, transitivity: bool) -> JointTriples:
    values, name_predicate = numbering(), proximity.predicate_count
    edges, attributes = [], []
    for side, ids, offset in zip((source, target), proximity.predicate_ids, (0, source.size), strict=True):
        head, predicate, tail = side.graph.edges[~side.typing].T
        edges.append(np.column_stack([head + offset, ids[predicate], tail + offset]).astype(np.int32))

        owner, name = side.names.owner, number(side.names.folded, values)
        attributes.append(np.column_stack([owner + offset, np.full(len(name), name_predicate), name]))

        head, predicate, literal = side.graph.attributes.T
        value_of_literal = number((keys[0] if keys else "" for keys in side.value_keys), values)
        value = value_of_literal[literal]
        repeats_a_name = np.isin(joint_keys(head, value), joint_keys(owner, name))
        attributes.append(np.column_stack([head + offset, ids[predicate], value])[~repeats_a_name])
    stated = np.concatenate(attributes).astype(np.int32)
    stated = stated[stated[:, 2] != values[""]]
    triples = JointTriples(source.size + target.size, name_predicate + 1, list(values), np.concatenate(edges), stated)
    return _with_transitive_triples(triples) if transitivity else triples


def _with_transitive_triples(triples: JointTriples) -> JointTriples:
    """(h, p, t) and (t, q, x) give (h, p·q, x). Only the first few of each t, or hubs would swamp the rest."""
    head, predicate, middle = triples.edges.astype(np.int64).T
    composed, enriched = numbering(), []
    for rows in (triples.edges, triples.attributes):
        rows = rows[np.argsort(rows[:, 0], kind="stable")]
        start, stop = (np.searchsorted(rows[:, 0], middle, side) for side in ("left", "right"))
        first, second = spans(start, np.minimum(stop - start, _PATHS_A_TRIPLE))
        path = number(joint_keys(predicate[first], rows[second, 1]).tolist(), composed)
        paths = np.column_stack([head[first], triples.predicates + path, rows[second, 2]])
        enriched.append(np.concatenate([rows, paths]))
    return JointTriples(triples.nodes, triples.predicates + len(composed), triples.values, *enriched)
