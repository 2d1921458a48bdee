"""The groups that links join."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np

from autoalign.core.arrays import Ints, number, order_by, run_starts, take
from autoalign.core.components import component_labels
from autoalign.core.pairs import Pairs


def groups(links: Iterable[tuple[str, str]], others: Iterable[str] = ()) -> list[list[str]]:
    """Connected components, sorted, as are their members. Each of `others` that is in no link is a group of its own."""
    ends = list(chain.from_iterable(links))
    members = sorted({*ends, *others})
    pairs = Pairs(*number(ends, {member: at for at, member in enumerate(members)}).reshape(-1, 2).T)
    return components(members, pairs, np.arange(len(members)))


def components(ids: Sequence[str], links: Pairs, nodes: Ints) -> list[list[str]]:
    """As `groups`, of some nodes in ascending order, whose `ids` are sorted."""
    labels = component_labels(*links.ends, len(ids))
    nodes = nodes[order_by(labels[nodes], nodes)]
    members, starts = take(ids, nodes), run_starts(labels[nodes]).tolist()
    return [members[start:stop] for start, stop in pairwise([*starts, len(members)])]


def clusters_of(links: Iterable[tuple[str, str]], entities: Iterable[str]) -> list[list[str]]:
    """In the order in which they are numbered: the largest first."""
    return sorted(groups(links, entities), key=len, reverse=True)
