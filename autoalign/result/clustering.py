"""The result of a run that finds clusters."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, cast

import numpy as np

from autoalign.clustering.groups import components
from autoalign.clustering.pool import Pool
from autoalign.core.arrays import Mask
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT, Pairs
from autoalign.io.files import PathLike
from autoalign.io.tables.writing import Texts, text_frame, write_frame
from autoalign.result.alignment import Alignment
from autoalign.result.changes import Baseline, Change, cluster_changes
from autoalign.result.cluster_ids import ClusterIds, inherited_ids, number
from autoalign.settings import Settings
from autoalign.task import Solution

if TYPE_CHECKING:
    import polars


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Alignment):
    """An alignment of all inputs with themselves, in which each link is listed once."""

    source: Pool
    target: Pool
    given_ids: ClusterIds | None = None  # at the end of the run; none in a run of an earlier release

    @classmethod
    def of_pool(
        cls,
        pool: Pool,
        eligible: Mask,
        solution: Solution,
        accepted: Pairs,
        rejected: Pairs,
        settings: Settings,
        notes: list[str],
        inputs: tuple[Path, ...],
    ) -> Self:
        candidates = solution.candidates.finished(accepted)
        return cls(
            source=pool,
            target=pool,
            eligible=(eligible, eligible),
            candidates=candidates,
            unreported=solution.unreported,
            rejected=rejected,
            threshold=MORE_LIKELY_THAN_NOT,
            type_pairs=solution.type_pairs,
            predicate_pairs=solution.predicate_pairs,
            settings=settings.public(),
            notes=notes + solution.notes_on_answers,
            inputs=inputs,
            judgement=solution.judgement,
            match_weights=solution.match_weights,
            decided=solution.decided,
        )

    def __repr__(self) -> str:
        return f"<Clustering of {len(self.clusters):,} clusters at threshold {self.threshold:g}>"

    @cached_property
    def clusters(self) -> list[list[str]]:
        """The connected components of the links, the largest first. An entity with no link is a cluster of its own."""
        pool, is_listed = self.source, self.eligible[0].copy()
        for member, nodes in zip(pool.roster.members, pool.places, strict=True):
            is_listed[nodes] |= member.is_table  # even a row with nothing to compare
        links = self.candidates.pairs[self.linked_rows]
        is_listed[links.source] = is_listed[links.target] = True
        return sorted(components(pool.graph.nodes, links, np.flatnonzero(is_listed)), key=len, reverse=True)

    @cached_property
    def cluster_of(self) -> dict[str, int]:
        """The id of each entity's cluster.

        A review or another threshold may make a cluster that the run did not have. Its id follows from its first
        member, so that no two exports use one id for unrelated clusters.
        """
        if self.given_ids is None:
            return number(self.clusters, ClusterIds({}, 1)).of_entity
        inherited, first = inherited_ids(self.clusters, self.given_ids.of_entity), self.given_ids.first_unused
        ids = (inherited.get(at) or first + self.source.graph.node(one[0]) for at, one in enumerate(self.clusters))
        return {entity: id for id, cluster in zip(ids, self.clusters, strict=True) for entity in cluster}

    @property
    def first_free_id(self) -> int:
        """The first id for the next run: one above any that an export of this run can have."""
        return (self.given_ids.first_unused if self.given_ids else 1) + self.source.size

    def numbered(self, earlier: ClusterIds | None) -> Self:
        return replace(self, given_ids=number(self.clusters, earlier or ClusterIds({}, 1)))

    def _changes_since(self, baseline: Baseline) -> Iterator[Change]:
        return cluster_changes(self, cast(Clustering, baseline.run), baseline.successors[0])

    def cluster_frame(self) -> "polars.DataFrame":
        """Each entity's cluster, with the columns cluster, entity, input, id and label."""
        import polars as pl

        pool, cluster_of = self.source, self.cluster_of
        rows = sorted(
            (cluster_of[entity], input, entity, id)
            for input, member in enumerate(pool.roster.members)
            for id in member.ids
            if (entity := pool.roster.entity(input, id)) in cluster_of
        )
        columns: Texts = {
            "entity": [entity for _, _, entity, _ in rows],
            "input": [pool.input_names[input] for _, input, _, _ in rows],
            "id": [id for *_, id in rows],
            "label": [pool.parts[input].name_of(id) for _, input, _, id in rows],
        }
        frame = text_frame(columns).insert_column(0, pl.Series("cluster", [row[0] for row in rows], pl.Int64))
        graphs = [part.stated for part in pool.parts]
        if not any(graph.row_numbers for graph in graphs):
            return frame
        numbers = [graphs[input].row_number(id) if graphs[input].row_numbers else None for _, input, _, id in rows]
        return frame.with_columns(row=pl.Series(numbers, dtype=pl.Int64))

    def _repr_html_(self) -> str:
        return f"<p>{len(self.clusters):,} clusters. {self.outcome()}</p>{self.cluster_frame()._repr_html_()}"

    def write_clusters(self, path: PathLike) -> None:
        """Writes each entity's cluster as the extension says: .csv, .tsv or .parquet."""
        write_frame(self.output(path), self.cluster_frame(), ids=("entity", "id"))
