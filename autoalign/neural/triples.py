"""Both graphs' triples in one numbering, as the attribute and structure modules train on them."""

from dataclasses import dataclass

import numpy as np

from autoalign.core.arrays import Ints, number, numbering, spans
from autoalign.describing.entities import Entities
from autoalign.schema.proximity import ProximityGraph

_PATHS_A_TRIPLE = 2


@dataclass(frozen=True, eq=False)
class Triples:
    nodes: int  # the source's, then the target's
    predicates: int
    values: list[str]
    edges: Ints
    attributes: Ints


def joint_triples(source: Entities, target: Entities, proximity: ProximityGraph, transitivity: bool) -> Triples:
    values, name = numbering(), proximity.predicate_count
    edges, attributes = [], []
    for side, ids, offset in zip((source, target), proximity.predicate_ids, (0, source.size), strict=True):
        head, predicate, tail = side.graph.edges[~side.typing].T
        edges.append(np.column_stack([head + offset, ids[predicate], tail + offset]).astype(np.int32))
        names = np.column_stack(
            [side.names.owner + offset, np.full(len(side.names.text), name), number(side.names.folded, values)]
        )
        head, predicate, literal = side.graph.attributes.T
        value = number((keys[0] if keys else "" for keys in side.value_keys), values)[literal]
        unnamed = ~np.isin((head.astype(np.int64) + offset) << 32 | value, names[:, 0] << 32 | names[:, 2])
        attributes += [names, np.column_stack([head + offset, ids[predicate], value])[unnamed]]
    stated = np.concatenate(attributes).astype(np.int32)
    stated = stated[stated[:, 2] != values[""]]
    triples = Triples(source.size + target.size, name + 1, list(values), np.concatenate(edges), stated)
    return _enriched(triples) if transitivity else triples


def _enriched(triples: Triples) -> Triples:
    """(h, p, t) and (t, q, x) give (h, p·q, x). Only the first few of each t, or hubs would swamp the rest."""
    first, composed, enriched = triples.edges.astype(np.int64), numbering(), []
    for rows in (triples.edges, triples.attributes):
        rows = rows[np.argsort(rows[:, 0], kind="stable")]
        start, stop = (np.searchsorted(rows[:, 0], first[:, 2], side) for side in ("left", "right"))
        left, right = spans(start, np.minimum(stop - start, _PATHS_A_TRIPLE))
        path = number((first[left, 1] << 32 | rows[right, 1]).tolist(), composed)
        enriched.append(
            np.concatenate([rows, np.column_stack([first[left, 0], triples.predicates + path, rows[right, 2]])])
        )
    return Triples(triples.nodes, triples.predicates + len(composed), triples.values, *enriched)
