"""The groups that links join."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from scipy.sparse.csgraph import connected_components

from autoalign.core.arrays import incidence, number


def groups(links: Iterable[tuple[str, str]], others: Iterable[str] = ()) -> list[list[str]]:
    """Connected components, sorted, as are their members. Each of `others` that is in no link is a group of its own."""
    ends = list(chain.from_iterable(links))
    members = sorted({*ends, *others})
    starts, stops = number(ends, {member: at for at, member in enumerate(members)}).reshape(-1, 2).T
    _, labels = connected_components(incidence(starts, stops, (len(members), len(members))), directed=False)
    found = defaultdict(list)
    for member, label in zip(members, labels.tolist(), strict=True):
        found[label].append(member)
    return list(found.values())


def clusters_of(links: Iterable[tuple[str, str]], entities: Iterable[str]) -> list[list[str]]:
    """In the order in which they are numbered: the largest first."""
    return sorted(groups(links, entities), key=len, reverse=True)
