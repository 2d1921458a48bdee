"""The groups that links join."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np
from scipy.sparse.csgraph import connected_components

from autoalign.core.arrays import Ints, incidence, number, order_by, run_starts, take
from autoalign.core.pairs import Pairs


def groups(links: Iterable[tuple[str, str]], others: Iterable[str] = ()) -> list[list[str]]:
    """Connected components, sorted, as are their members. Each of `others` that is in no link is a group of its own."""
    ends = list(chain.from_iterable(links))
    members = sorted({*ends, *others})
    pairs = Pairs(*number(ends, {member: at for at, member in enumerate(members)}).reshape(-1, 2).T)
    return components(members, pairs, np.arange(len(members)))


def components(ids: Sequence[str], links: Pairs, nodes: Ints) -> list[list[str]]:
    """As `groups`, of some nodes in ascending order, whose `ids` are sorted."""
    labels = component_labels(links, len(ids))
    nodes = nodes[order_by(labels[nodes], nodes)]
    members, starts = take(ids, nodes), run_starts(labels[nodes]).tolist()
    return [members[start:stop] for start, stop in pairwise([*starts, len(members)])]


def component_labels(links: Pairs, nodes: int) -> Ints:
    """For each of so many nodes, the number of its connected component."""
    return connected_components(incidence(*links.ends, (nodes, nodes)), directed=False)[1]


def clusters_of(links: Iterable[tuple[str, str]], entities: Iterable[str]) -> list[list[str]]:
    """In the order in which they are numbered: the largest first."""
    return sorted(groups(links, entities), key=len, reverse=True)
