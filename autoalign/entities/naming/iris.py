"""Names read from IRIs."""

from urllib.parse import unquote

import numpy as np

from autoalign.core.arrays import Mask
from autoalign.core.graph import Graph
from autoalign.core.text import is_code, namespace, spaced
from autoalign.entities.predicates import LONGEST_NAME


def iri_names(graph: Graph, wanted: Mask, is_term: Mask | None = None) -> dict[int, str]:
    """Names from readable IRIs. A namespace is judged as a whole: among names, "1984" is a name too."""
    if graph.opaque_ids:
        return {}
    names = {}
    for space, members in _namespaces(graph, np.flatnonzero(wanted[: graph.iri_count]).tolist()).items():
        local = [unquote(graph.nodes[node][len(space) :]).rstrip("/#") for node in members]
        sample = local[:: len(local) // 500 + 1]
        stems = {name.rstrip("0123456789") for name in sample}
        readable = sum(map(is_code, sample)) < len(sample) / 2 < len(stems)
        # Where underscores part the words, a hump as in "QuickTime" belongs to the name of an individual.
        split_humps = sum("_" in name for name in sample) < len(sample) / 10
        for node, name in zip(members, local, strict=True):
            words = spaced(name, split_humps or (is_term is not None and is_term[node]))[:LONGEST_NAME]
            if words and (readable or not any(map(str.isdigit, name))):
                names[node] = words
    return names


def _namespaces(graph: Graph, nodes: list[int]) -> dict[str, list[int]]:
    spaces: dict[str, list[int]] = {}
    for node in nodes:
        spaces.setdefault(namespace(graph.nodes[node]), []).append(node)
    # A slash within a name, as in "AC/DC", makes a tiny namespace inside a large one.
    for space in sorted(spaces, key=len, reverse=True):
        outer = namespace(space)
        if len(spaces.get(outer, ())) > 50 * len(spaces[space]):
            spaces[outer] += spaces.pop(space)
    return spaces
