"""The flow of an evaluation: links or ranked candidates against reference links."""

import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from autoalign.entities.entities import Entities, degree_classes
from autoalign.errors import AutoAlignError
from autoalign.evaluation.metrics import Accuracy, Ranking, accuracy, all_pairs, judged, lists_clusters, ranking
from autoalign.evaluation.reference import read_scope
from autoalign.io.files import PathLike
from autoalign.io.links.known import Known, known_name, listing_of
from autoalign.io.links.listing import IdPair, Listing
from autoalign.io.tables.writing import Texts, text_frame
from autoalign.result.alignment import Alignment
from autoalign.result.clustering import Clustering

if TYPE_CHECKING:
    import polars


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """Links, or ranked candidates, beside the reference links that they are judged by."""

    links: set[IdPair]
    reference: set[IdPair]
    as_clusters: bool
    found: Listing  # as it was read
    gold: Listing
    run: Alignment | None  # if the links were given as one

    @property
    def precision(self) -> float:
        return self._accuracy.precision

    @property
    def recall(self) -> float:
        return self._accuracy.recall

    @property
    def f1(self) -> float:
        return self._accuracy.f1

    def __repr__(self) -> str:
        return str(self.scores())

    def scores(self, counts: Callable[[str], bool] = lambda _: True) -> Accuracy | Ranking:
        """Over the source entities for which `counts` holds."""
        wanted = {link for link in self.reference if counts(link[0])}
        if self.found.scores is not None:
            return ranking(self.found.links, self.found.scores, wanted)
        return accuracy({link for link in self.links if counts(link[0])}, wanted)

    def errors(self) -> "polars.DataFrame":
        """The wrong links, the surest first, then the missed ones; with the confidences and labels that are known."""
        import polars as pl

        self._require_links()
        wrong, missed = sorted(self.links - self.reference), sorted(self.reference - self.links)
        pairs = wrong + missed
        columns: Texts = {
            "source": [source for source, _ in pairs],
            "target": [target for _, target in pairs],
            "error": ["wrong"] * len(wrong) + ["missed"] * len(missed),
            "source_label": [self._label(0, source) for source, _ in pairs],
            "target_label": [self._label(1, target) for _, target in pairs],
        }
        frame = text_frame(columns).insert_column(3, pl.Series("confidence", self._confidences(pairs), pl.Float64))
        return frame.sort("error", "confidence", descending=True, nulls_last=True, maintain_order=True)

    def by_degree(self, source: Entities) -> Iterator[str]:
        """A line for each range of the source entities' degrees."""
        if self.as_clusters:
            raise AutoAlignError("--by-degree needs links from a source to a target, not clusters")
        for label, members in degree_classes(source.degrees).items():
            iris = {iri for iri, is_member in zip(source.graph.nodes, members, strict=True) if is_member}
            if size := sum(start in iris for start, _ in self.reference):
                yield f"degree {label:<7} {size:>7,} links  " + str(self.scores(iris.__contains__)).split("\n")[0]

    @property
    def _accuracy(self) -> Accuracy:
        self._require_links()
        return accuracy(self.links, self.reference)

    def _require_links(self) -> None:
        if self.found.scores is not None:
            raise AutoAlignError("these are ranked candidates, which have no errors, precision or recall")

    def _label(self, end: int, id: str) -> str | None:
        if self.run and id in (side := (self.run.source, self.run.target)[end]).graph:
            return side.name_of(id)
        ends = (0, 1) if self.as_clusters else (end,)
        labels = (listing.labels[at].get(id) for listing in (self.found, self.gold) for at in ends)
        return next(filter(None, labels), None)

    def _confidences(self, pairs: list[IdPair]) -> list[float | None]:
        """A run also knows those of the pairs that it did not link."""
        known = dict(self.found.confidences)
        if self.run:
            found, sources, targets = self.run.candidates, self.run.source.graph.nodes, self.run.target.graph.nodes
            rows = zip(found.pairs.source.tolist(), found.pairs.target.tolist(), found.confidence.tolist(), strict=True)
            known = {(sources[start], targets[end]): confidence for start, end, confidence in rows}
        if self.as_clusters:
            known = {(min(pair), max(pair)): confidence for pair, confidence in known.items()}
        return list(map(known.get, pairs))


def evaluate(
    links: Known,
    gold: Known,
    *,
    scope: PathLike | Collection[str] | None = None,
    exclude: Known | None = None,
    clusters: bool = False,
) -> Evaluation:
    """Score links against reference links. Each is a run's result, a file, a data frame or pairs.

    With a `scope`, a link is judged only if either end is in it. The source entities of `exclude` are left out.
    `clusters` scores every pair that the links join, directly or not.
    """
    found, listed = listing_of(links, "links"), listing_of(gold, "gold")
    known = [] if exclude is None else listing_of(exclude, "exclude").links
    made, whole = set(found.links), set(listed.links)
    clusters |= isinstance(links, Clustering) or found.is_of_clusters or listed.is_of_clusters or lists_clusters(whole)
    if found.scores is not None and (clusters or not whole):
        name = known_name(links, "links")
        raise AutoAlignError(f"{name}: it holds ranked candidates; clusters and an empty reference need links")
    if clusters:
        made, whole, left_out = all_pairs(made), all_pairs(whole), all_pairs(known)
    else:
        excluded = {start for start, _ in known}
        left_out = {link for link in made | whole if link[0] in excluded}
    if whole and whole <= left_out:
        raise AutoAlignError(f"{known_name(exclude, 'exclude')} excludes every reference link")
    covered = read_scope(Path(scope)) if isinstance(scope, str | os.PathLike) else scope
    run = links if isinstance(links, Alignment) else None
    return Evaluation(judged(made - left_out, covered), whole - left_out, clusters, found, listed, run)
