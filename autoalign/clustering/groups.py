"""The groups that links join."""

from collections.abc import Iterable

from scipy.cluster.hierarchy import DisjointSet


def groups(links: Iterable[tuple[str, str]], others: Iterable[str] = ()) -> list[list[str]]:
    """Sorted, as are their members. Each of `others` that is in no link is a group of its own."""
    sets = DisjointSet(others)
    for start, end in links:
        sets.add(start)
        sets.add(end)
        sets.merge(start, end)
    return sorted(map(sorted, sets.subsets()))


def clusters_of(links: Iterable[tuple[str, str]], entities: Iterable[str]) -> list[list[str]]:
    """In the order in which they are numbered: the largest first."""
    return sorted(groups(links, entities), key=len, reverse=True)
