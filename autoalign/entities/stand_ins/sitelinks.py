"""The wiki pages that a Wikibase dump lists for each of its items."""

import numpy as np

from autoalign.core.graph import Graph
from autoalign.core.vocabulary import ALT_LABEL, LABELS, SCHEMA, WIKIBASE
from autoalign.entities.stand_ins.rewrites import Rewrite, moved_to_owners, with_predicates


def rewrite(graph: Graph) -> Rewrite:
    """The item gets each page's title."""
    graph, (alt_label,) = with_predicates(graph, [ALT_LABEL])
    edges, attributes = graph.edges, graph.attributes
    wikis = attributes[graph.using(attributes, [WIKIBASE + "wikiGroup"]), 0]
    parts, topics = (edges[graph.using(edges, (base + name for base in SCHEMA))] for name in ("isPartOf", "about"))
    owners = topics[np.isin(topics[:, 0], parts[np.isin(parts[:, 2], wikis), 0])][:, [0, 2]]
    titles = moved_to_owners(attributes[graph.using(attributes, LABELS)], owners)
    titles[:, 1] = alt_label
    return Rewrite(graph, owners[:, 0], owners, edges[:0], titles)
