"""What a graph says is the same: owl:sameAs and the like."""

from dataclasses import replace

import numpy as np

from autoalign.core.arrays import mask_of
from autoalign.core.components import component_labels
from autoalign.core.graph import Graph
from autoalign.core.vocabulary import EQUIVALENCES


def without_outside_links(graph: Graph) -> Graph:
    """Drops owl:sameAs edges to undescribed IRIs. Those identify an entity, and are no neighbours or candidates."""
    is_link, size = graph.using(graph.edges, EQUIVALENCES), len(graph.nodes)
    if not is_link.any():
        return graph
    (head, _, tail), facts = graph.edges[is_link].T, graph.edges[~is_link]
    is_described = mask_of(np.append(facts[:, 0], graph.attributes[:, 0]), size)
    group = component_labels(head, tail, size)
    # Where the links are all that is known of a group, nothing else could stand for it.
    has_facts = mask_of(group[is_described | mask_of(facts[:, 2], size)], size)[group[head]]
    is_link[is_link] = has_facts & ~(is_described[head] & is_described[tail])
    return replace(graph, edges=graph.edges[~is_link])


def stated_links(graph: Graph) -> list[tuple[int, str]]:
    """Each node with each IRI that it is said to be the same as, in either direction, or as text."""
    edges = graph.edges[graph.using(graph.edges, EQUIVALENCES)][:, [0, 2]]
    edges = np.concatenate([edges, edges[:, ::-1]])
    written = graph.attributes[graph.using(graph.attributes, EQUIVALENCES)]
    links = [(node, graph.nodes[other]) for node, other in edges[edges[:, 1] < graph.iri_count].tolist()]
    return links + [(node, graph.values[literal].strip()) for node, _, literal in written.tolist()]
