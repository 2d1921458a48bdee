"""All that the published model learns from, as plain data that another process can be given."""

from dataclasses import dataclass

from autoalign.core.arrays import Ints
from autoalign.core.pairs import Pairs
from autoalign.entities.proximity import ProximityGraph, proximity_graph
from autoalign.neural.triples import Triples, joint_triples
from autoalign.settings import Settings
from autoalign.task import Task


@dataclass(frozen=True, eq=False)
class Side:
    size: int
    predicate_ids: Ints


@dataclass(frozen=True, eq=False)
class TrainingSet:
    source: Side
    target: Side
    swapped: bool  # whether the target's nodes come first in `triples`
    proximity: ProximityGraph
    triples: Triples
    known: Pairs
    settings: Settings


def training_set(task: Task) -> TrainingSet:
    source, target = task.source, task.target
    # The smaller graph goes first, so that chance plays out alike when the two are swapped.
    swapped = (len(source.graph), source.graph.nodes) > (len(target.graph), target.graph.nodes)
    step = -1 if swapped else 1
    first, second = [source, target][::step]
    aligned_types = sorted([pair.source, pair.target][::step] for pair in task.type_pairs)
    proximity = proximity_graph(first, second, aligned_types)
    source_ids, target_ids = proximity.predicate_ids[::step]
    triples = joint_triples(first, second, proximity, task.settings.transitivity)
    sides = Side(source.size, source_ids), Side(target.size, target_ids)
    return TrainingSet(*sides, swapped, proximity, triples, task.rules.accepted, task.settings)
