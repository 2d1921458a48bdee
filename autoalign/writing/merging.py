"""One graph out of two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from autoalign.core.arrays import incidence, number
from autoalign.core.graph import Graph, Statement
from autoalign.core.vocabulary import SAME_AS


@dataclass(frozen=True, eq=False)
class Merged:
    graphs: tuple[Graph, Graph]
    renamed: tuple[dict[str, str], ...]  # for each graph, the IRIs that give way and those that take their place
    aliases: list[tuple[str, str]]  # each IRI that was kept, with one that gave way to it

    def statements(self) -> Iterator[Statement]:
        yield from ((kept, SAME_AS, other, None) for kept, other in self.aliases)
        for side, graph in enumerate(self.graphs):
            for subject, predicate, value, tag in graph.statements():
                head, tail = self._node(subject, side), value if tag else self._node(value, side)
                # A link that a graph already had is among the aliases.
                if not (predicate == SAME_AS and head == tail and subject != value):
                    yield head, predicate, tail, tag

    def _node(self, node: str, side: int) -> str:
        return f"_:{'st'[side]}{node[2:]}" if node.startswith("_:") else self.renamed[side].get(node, node)


def merge_graphs(source: Graph, target: Graph, links: Sequence[tuple[str, str]]) -> Merged:
    """Each group of linked entities takes the first of its IRIs in the source graph."""
    starts, ends = {start for start, _ in links}, {end for _, end in links}
    # An IRI means the same in both graphs, unless the links give each of its two uses another partner.
    joins = [*links, *((iri, iri) for iri in starts ^ ends if source.node(iri) >= 0 and target.node(iri) >= 0)]
    nodes = sorted({(side, join[side]) for join in joins for side in (0, 1)})
    table = {node: at for at, node in enumerate(nodes)}
    left, right = (number(((side, join[side]) for join in joins), table) for side in (0, 1))
    _, group = connected_components(incidence(left, right, (len(nodes), len(nodes))), directed=False)
    kept = [nodes[at][1] for at in np.unique(group, return_index=True)[1][group].tolist()]

    renamed: tuple[dict[str, str], ...] = {}, {}
    for (side, iri), name in zip(nodes, kept, strict=True):
        renamed[side][iri] = name
    aliases = {(name, iri) for iri, name in (renamed[1] | renamed[0]).items() if name != iri}
    return Merged((source, target), renamed, sorted(aliases))
