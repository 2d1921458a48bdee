"""The result of a run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from autoalign.core import vocabulary
from autoalign.core.arrays import Floats, Ints, Mask, rank_within
from autoalign.core.candidates import Candidates
from autoalign.core.judgement import Judgement
from autoalign.core.link import Link
from autoalign.core.match_weights import MatchWeights
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT, Pairs
from autoalign.entities.entities import Entities
from autoalign.entities.term_pairs import TermPair
from autoalign.errors import AutoAlignError
from autoalign.io.files import PathLike, write_text
from autoalign.io.links.writing import Labels, RowNumbers, link_frame, write_links
from autoalign.io.tables.cells import row
from autoalign.io.tables.writing import write_frame
from autoalign.linking.asking import questions_with_checks
from autoalign.result.changes import Baseline, Change, change_frame, link_changes
from autoalign.result.link_set import LinkSet
from autoalign.settings import QUESTIONS
from autoalign.task import Solution, Task

if TYPE_CHECKING:
    import polars

_RELATIONS = (vocabulary.EQUIVALENT_PROPERTY, vocabulary.EQUIVALENT_CLASS, vocabulary.EXACT_MATCH, vocabulary.SAME_AS)


@dataclass(frozen=True, eq=False, repr=False)
class Alignment(LinkSet):
    """The links between a source and a target, with the two graphs and every candidate pair that was scored."""

    source: Entities
    target: Entities
    eligible: tuple[Mask, Mask]  # the nodes of each graph that could have been linked
    candidates: Candidates
    unreported: Pairs  # matches that only served as evidence, such as those of blank nodes
    rejected: Pairs
    type_pairs: list[TermPair]
    predicate_pairs: list[TermPair]
    settings: dict[str, Any]
    unplaced: dict[tuple[str, str], str] = field(default_factory=dict)  # known decisions on ids that the graphs lack
    judgement: Judgement | None = None
    command: tuple[str, ...] = ()  # the arguments of `autoalign`, if the run was started there
    baseline: Baseline | None = None  # from --previous
    match_weights: Sequence[MatchWeights] = ()
    decided: Candidates = field(default_factory=Candidates.none)  # the evidence on accepted and rejected pairs

    @classmethod
    def of(cls, task: Task, solution: Solution, notes: list[str], inputs: tuple[Path, ...]) -> Self:
        candidates = solution.candidates.finished(task.rules.accepted)
        return cls(
            source=task.source,
            target=task.target,
            eligible=task.rules.linkable,
            candidates=candidates,
            unreported=solution.unreported,
            rejected=task.rules.rejected,
            threshold=solution.threshold or MORE_LIKELY_THAN_NOT,
            type_pairs=solution.type_pairs,
            predicate_pairs=solution.predicate_pairs,
            settings=task.settings.public(),
            notes=notes + solution.notes + solution.notes_on_answers,
            inputs=inputs,
            judgement=solution.judgement,
            match_weights=solution.match_weights,
            decided=solution.decided,
        )

    def __repr__(self) -> str:
        return f"<Alignment of {len(self.linked_rows):,} links at threshold {self.threshold:g}>"

    @cached_property
    def links(self) -> list[Link]:
        """The links at the threshold, the most confident first."""
        rows, (sources, targets) = self.linked_rows, (side.graph.nodes for side in (self.source, self.target))
        pairs = self.candidates.pairs[rows]
        columns = pairs.source, pairs.target, self.candidates.confidence[rows], self._relations(pairs)
        return [
            Link(sources[start], targets[end], confidence, _RELATIONS[relation])
            for start, end, confidence, relation in zip(*(column.tolist() for column in columns), strict=True)
        ]

    @cached_property
    def linked_rows(self) -> Ints:
        """The rows of `candidates` that are links, the most confident first."""
        rows = np.flatnonzero(self.candidates.chosen & (self.candidates.confidence >= self.threshold))
        return rows[np.argsort(-self.candidates.confidence[rows], kind="stable")]

    @property
    def has_probabilities(self) -> bool:
        """Whether confidences are probabilities, as under the full method. The other methods give cosines."""
        return bool(self.settings["method"] == "full")

    @property
    def has_one_partner(self) -> tuple[bool, bool]:
        """Whether a source entity may have only one partner, and whether a target entity may.

        Unless --cardinality says so, that is what the run found: whether it gave any entity of that side a second link.
        """
        if self.source is self.target:
            return False, False
        if (cardinality := self.settings["cardinality"]) != "auto":
            sources, _, targets = cardinality.partition("-to-")
            return targets == "one", sources == "one"
        found = self.candidates
        is_link = found.chosen & (found.confidence >= MORE_LIKELY_THAN_NOT)
        is_own_link = is_link & (found.confidence < 1)
        one_target, one_source = (
            bool((np.bincount(end[is_link])[end[is_own_link]] == 1).all()) for end in found.pairs.ends
        )
        return one_target, one_source

    @property
    def estimated_missed(self) -> float | None:
        """The total probability of the candidates that are no links. Pairs that blocking missed come on top."""
        if not self.has_probabilities:
            return None
        return float(np.delete(self.candidates.confidence, self.linked_rows).sum())

    @property
    def chosen_confidences(self) -> Floats:
        return self.candidates.confidence[self.candidates.chosen]

    @property
    def labels(self) -> Labels:
        return self.source.name_of, self.target.name_of

    @property
    def row_numbers(self) -> RowNumbers:
        graphs = {"source": self.source.stated, "target": self.target.stated}
        return {end: graph.row_number for end, graph in graphs.items() if graph.row_numbers}

    @cached_property
    def changes(self) -> list[Change]:
        if self.baseline is None:
            raise AutoAlignError("only a run that was given `previous` has changes")
        return list(self._changes_since(self.baseline))

    def change_frame(self) -> "polars.DataFrame":
        """The changes since the previous run, a row for each."""
        return change_frame(self.changes, with_clusters=self.source is self.target)

    def write_changes(self, path: PathLike) -> None:
        """Writes the changes as the extension says: .csv, .tsv or .parquet."""
        write_frame(self.output(path), self.change_frame(), ids=("source", "target"))

    def question_pairs(self, most: int) -> Pairs:
        """The pairs whose answers would teach most, best first. None is settled or ruled out by a decision."""
        if not self.has_probabilities:
            raise AutoAlignError("questions need the probabilities of --method full")
        if not isinstance(most, Integral) or most < 1:
            raise AutoAlignError("the number of questions must be a whole number, and at least 1")
        is_accepted = self.candidates.confidence == 1
        is_open = ~is_accepted
        for end, has_one in zip(self.candidates.pairs.ends, self.has_one_partner, strict=True):
            is_open &= ~(has_one & np.isin(end, end[is_accepted]))
        found = self.candidates[is_open]
        return found.pairs[questions_with_checks(found, most)]

    def questions(self, most: int = QUESTIONS) -> "polars.DataFrame":
        """The next questions, with both labels and an empty decision. Filled in, the frame serves as `known`."""
        import polars as pl

        sources, targets = self.source.graph.nodes, self.target.graph.nodes
        ends = zip(*self.question_pairs(most).ends, strict=True)
        links = [Link(sources[start], targets[end], 0.0) for start, end in ends]
        frame = link_frame(links, labels=self.labels, rows=self.row_numbers).drop("confidence")
        return frame.with_columns(decision=pl.lit(None, pl.String))

    def write_type_pairs(self, path: PathLike) -> None:
        write_links(self.output(path), term_links(self.type_pairs, vocabulary.EQUIVALENT_CLASS))

    def write_predicate_pairs(self, path: PathLike) -> None:
        links = term_links(self.predicate_pairs, vocabulary.EQUIVALENT_PROPERTY)
        write_links(self.output(path), links, with_relations=True)

    def write_candidates(self, path: PathLike, top_k: int | None = None) -> None:
        write_text(self.output(path), self._candidate_rows(top_k or self.settings["top_k"] or 10))

    def _changes_since(self, baseline: Baseline) -> Iterator[Change]:
        return link_changes(self, baseline)

    def _relations(self, pairs: Pairs) -> Ints:
        """Each pair's place in `_RELATIONS`. For a concept, owl:sameAs would merge labels and schemes."""
        are_properties = self.source.is_property[pairs.source] & self.target.is_property[pairs.target]
        are_classes = self.source.is_class[pairs.source] & self.target.is_class[pairs.target]
        has_concept = self.source.is_concept[pairs.source] | self.target.is_concept[pairs.target]
        return np.select([are_properties, are_classes, has_concept], [0, 1, 2], 3)

    def _candidate_rows(self, top_k: int) -> Iterator[str]:
        pairs, scores = self.candidates.pairs, self.candidates.score
        listed = rank_within(pairs.source, scores) < top_k
        yield row("source", "target", "score")
        for source, target, score in zip(
            *(c[listed].tolist() for c in (pairs.source, pairs.target, scores)), strict=True
        ):
            yield row(self.source.graph.nodes[source], self.target.graph.nodes[target], score, decimals=6)


def term_links(pairs: list[TermPair], relation: str) -> list[Link]:
    """Pairs of types or predicates as links, but for those of a standard term, such as rdfs:label, with itself."""
    links = (pair.as_link(relation) for pair in pairs)
    return [
        link
        for link in links
        if link.source != link.target or not link.source.startswith(vocabulary.STANDARD_NAMESPACES)
    ]
