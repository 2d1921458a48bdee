"""How a run's links and clusters differ from those of the run before it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from autoalign.core.link import Link

if TYPE_CHECKING:
    import polars

    from autoalign.result.alignment import Alignment
    from autoalign.result.clustering import Clustering


@dataclass(frozen=True, eq=False)
class Baseline:
    """The earlier run, and for its source and its target the present id of each entity that is still there."""

    run: "Alignment"
    successors: Sequence[Mapping[str, str]]


class Change(NamedTuple):
    """A row of --changes. That of a cluster has no ends and no confidence."""

    change: str
    source: str | None = None
    target: str | None = None
    confidence: float | None = None
    source_label: str | None = None
    target_label: str | None = None
    cluster: int | None = None
    previous_clusters: str | None = None


def link_changes(result: "Alignment", baseline: Baseline) -> Iterator[Change]:
    run, (sources, targets) = baseline.run, baseline.successors
    earlier = {(sources.get(link.source), targets.get(link.target)) for link in run.links}
    present = {(link.source, link.target) for link in result.links}
    for link in result.links:
        if (link.source, link.target) not in earlier:
            yield _of_link("link added", link, result)
    for link in run.links:
        if (sources.get(link.source), targets.get(link.target)) not in present:
            yield _of_link("link removed", link, run)


def cluster_changes(result: "Clustering", run: "Clustering", successors: Mapping[str, str]) -> Iterator[Change]:
    """The changes to links, then to clusters. A link whose ends share a cluster in both runs is no change."""
    present = result.cluster_of
    earlier = {successors[entity]: id for entity, id in run.cluster_of.items() if successors.get(entity) in present}
    for link in result.links:
        if link.source not in earlier or earlier[link.source] != earlier.get(link.target):
            yield _of_link("link added", link, result)._replace(cluster=present[link.source])
    for link in run.links:
        clusters = [present.get(successors.get(end, "")) for end in (link.source, link.target)]
        if None in clusters or clusters[0] != clusters[1]:
            yield _of_link("link removed", link, run)._replace(previous_clusters=str(run.cluster_of[link.source]))

    origins, parts = defaultdict(set), defaultdict(set)
    for entity, id in earlier.items():
        origins[present[entity]].add(id)
        parts[id].add(present[entity])
    for id in sorted(set(present.values())):
        split = [origin for origin in origins[id] if len(parts[origin]) > 1]
        if not origins[id]:
            yield Change("cluster new", cluster=id)
        if len(origins[id]) > 1:
            yield Change("cluster joined", cluster=id, previous_clusters=" ".join(map(str, sorted(origins[id]))))
        if split:
            yield Change("cluster split", cluster=id, previous_clusters=" ".join(map(str, sorted(split))))
    for id in sorted(set(run.cluster_of.values()) - parts.keys()):
        yield Change("cluster removed", previous_clusters=str(id))


def summary_of_changes(changes: Sequence[Change]) -> str:
    counts = Counter(row.change for row in changes)
    listed = ", ".join(f"{change} {count:,}" for change, count in counts.items())
    return f"Changes since the previous run: {listed or 'none'}."


def change_frame(changes: Sequence[Change], with_clusters: bool) -> "polars.DataFrame":
    import polars as pl

    schema = dict.fromkeys(Change._fields, pl.String()) | {"confidence": pl.Float64(), "cluster": pl.Int64()}
    frame = pl.DataFrame(list(map(tuple, changes)), schema=schema, orient="row")
    return frame if with_clusters else frame.drop("cluster", "previous_clusters")


def _of_link(change: str, link: Link, run: "Alignment") -> Change:
    labels = run.source.name_of(link.source), run.target.name_of(link.target)
    return Change(change, link.source, link.target, link.confidence, *labels)
