"""The connected components of an undirected graph."""

from scipy.sparse.csgraph import connected_components

from autoalign.core.arrays import Ints, incidence


def component_labels(heads: Ints, tails: Ints, nodes: int) -> Ints:
    """The component of each of so many nodes. Components are numbered in the order of their first members."""
    labels: Ints = connected_components(incidence(heads, tails, (nodes, nodes)), directed=False)[1]
    return labels
