"""Ids of clusters that last from one run, threshold or review to the next."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count


@dataclass(frozen=True)
class ClusterIds:
    """The ids that a run gave its clusters."""

    of_entity: dict[str, int]
    first_unused: int  # by this run, and by all those before it


def number(clusters: Sequence[Sequence[str]], earlier: ClusterIds) -> ClusterIds:
    """Gives each cluster the id that it inherits, or else the next unused one."""
    inherited, unused = inherited_ids(clusters, earlier.of_entity), count(earlier.first_unused)
    ids = [inherited.get(at) or next(unused) for at in range(len(clusters))]
    return ClusterIds(
        {member: id for id, cluster in zip(ids, clusters, strict=True) for member in cluster}, next(unused)
    )


def inherited_ids(clusters: Sequence[Sequence[str]], earlier: Mapping[str, int]) -> dict[int, int]:
    """By a cluster's place in the list, the earlier id that it keeps, if any.

    An id goes only to the largest part of its cluster. A cluster with a claim to several takes the id that most of
    its members had, and of equals the oldest.
    """
    if not earlier:
        return {}
    shares = Counter(
        (earlier[member], at) for at, cluster in enumerate(clusters) for member in cluster if member in earlier
    )
    largest: dict[int, int] = {}
    ids: dict[int, int] = {}
    taken = set()
    for (id, at), share in sorted(shares.items(), key=lambda item: (-item[1], item[0])):
        if largest.setdefault(id, share) == share and id not in taken and at not in ids:
            ids[at] = id
            taken.add(id)
    return ids
