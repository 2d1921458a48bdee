"""One graph out of two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from autoalign.arrays import incidence, number, numbering
from autoalign.graph.graph import Graph, Statement
from autoalign.graph.vocabulary import SAME_AS

IriPairs = Sequence[tuple[str, str]]


@dataclass(frozen=True, eq=False)
class Merged:
    graphs: tuple[Graph, Graph]
    renamed: dict[str, str]  # each IRI that gives way, and the one that takes its place

    def statements(self) -> Iterator[Statement]:
        stated_by_links = {(kept, SAME_AS, other, None) for other, kept in self.renamed.items()}
        yield from sorted(stated_by_links)
        for side, graph in zip("st", self.graphs, strict=True):
            for subject, predicate, value, tag in graph.statements():
                head, tail = self._node(subject, side), value if tag else self._node(value, side)
                # A link that a graph already had is among those above.
                if not (predicate == SAME_AS and head == tail and subject != value):
                    yield head, predicate, tail, tag

    def _node(self, node: str, side: str) -> str:
        return f"_:{side}{node[2:]}" if node.startswith("_:") else self.renamed.get(node, node)


def merge_graphs(source: Graph, target: Graph, links: IriPairs) -> Merged:
    """Each group of linked entities takes the first of its IRIs in the source graph."""
    table = numbering()
    starts = number(sorted(start for start, _ in links), table)
    ends = number((end for _, end in sorted(links)), table)
    _, group = connected_components(incidence(starts, ends, (len(table), len(table))), directed=False)
    iris, (_, first) = list(table), np.unique(group, return_index=True)
    kept = (iris[at] for at in first[group].tolist())
    return Merged((source, target), {iri: name for iri, name in zip(iris, kept, strict=True) if iri != name})
