"""Moves the names and facts of stand-ins to the entities that they stand for, one kind after another."""

from dataclasses import dataclass, replace

import numpy as np

from autoalign.core.arrays import Ints, mask_of
from autoalign.core.graph import Graph
from autoalign.entities.stand_ins import aliases, class_expressions, label_nodes, reifications, sitelinks, statements
from autoalign.entities.stand_ins.rewrites import sole_owners

_ALIAS = "an alias or a former term"
_KINDS = {
    "a reified statement": reifications.rewrite,
    "part of a class expression": class_expressions.rewrite,
    "the holder of a name or a text": label_nodes.rewrite,
    "a statement or part of one": statements.rewrite,
    "a wiki page": sitelinks.rewrite,
    _ALIAS: aliases.rewrite,
}


@dataclass(frozen=True, eq=False)
class StandIns:
    of_kind: dict[str, Ints]
    owners: Ints  # rows of (stand-in, what it stands for)
    meant: Ints  # for each node, the one that its IRI means: itself, unless it is an alias of one entity

    def kind_of(self, node: int) -> str | None:
        return next((kind for kind, nodes in self.of_kind.items() if node in nodes), None)

    def owners_of(self, node: int) -> list[int]:
        return sorted(set(self.owners[self.owners[:, 0] == node, 1].tolist()))


def fold_stand_ins(graph: Graph) -> tuple[Graph, StandIns]:
    """Nodes keep their numbers, but no row holds a stand-in. New predicates and literals go after the others."""
    if graph.opaque_ids and not len(graph.edges):  # the rows of one table
        return graph, StandIns({}, np.zeros((0, 2), np.int64), np.arange(len(graph.nodes)))
    of_kind, owners = {}, {}
    for kind, find_rewrite in _KINDS.items():
        rewrite = find_rewrite(graph)
        graph, of_kind[kind], owners[kind] = rewrite.applied(), np.unique(rewrite.stand_ins), rewrite.owners
    return graph, StandIns(of_kind, np.concatenate([*owners.values()]), sole_owners(owners[_ALIAS], len(graph.nodes)))


def without_unused_predicates(graph: Graph) -> Graph:
    is_used = mask_of(np.append(graph.edges[:, 1], graph.attributes[:, 1]), len(graph.predicates))
    kept = [predicate for predicate, used in zip(graph.predicates, is_used, strict=True) if used]
    edges, attributes = graph.edges, graph.attributes
    if not is_used[: len(kept)].all():
        edges, attributes = edges.copy(), attributes.copy()
        for rows in (edges, attributes):
            rows[:, 1] = (np.cumsum(is_used) - 1)[rows[:, 1]]
    return replace(graph, predicates=kept, edges=edges, attributes=attributes)
