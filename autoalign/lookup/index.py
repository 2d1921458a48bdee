"""Looks up one record at a time."""

import os
from numbers import Integral
from pathlib import Path
from typing import Any

from autoalign.arguments import check_index_arguments
from autoalign.core.collecting import rare_collections
from autoalign.core.link import ExplainedLink
from autoalign.core.pairs import Posteriors
from autoalign.core.progress import stage
from autoalign.core.vocabulary import EXACT_MATCH, SAME_AS
from autoalign.entities.entities import Entities, describe_all
from autoalign.entities.hints import check_fields
from autoalign.errors import AutoAlignError
from autoalign.io.graphs import GraphInput, read_all
from autoalign.lookup.blocking import Shortlists
from autoalign.lookup.fitted import links_of, model_of, settings_of
from autoalign.lookup.materials import IndexMaterials, ShortlistMaterials
from autoalign.lookup.reading import Record, RecordReader
from autoalign.lookup.rows import Rows
from autoalign.lookup.scoring import Scorer
from autoalign.result.alignment import Alignment
from autoalign.result.decision_file import DecisionFile
from autoalign.result.saving import INDEX, load
from autoalign.settings import Settings

_LEAST_REASON = 0.05  # log-odds


class Index:
    """A graph, a table or a run's target, prepared for look-ups. A look-up changes nothing in it.

    `target` is anything that `align` reads, a result, or the folder of a saved run. A run brings its fitted model
    and its options. `options` are those of `align` that bear on the target.
    """

    entities: Entities

    @rare_collections()
    def __init__(self, target: GraphInput | Alignment, **options: Any) -> None:
        settings, run = Settings.of(options), _as_run(target)
        check_index_arguments(target, settings, is_a_run=run is not None)
        if run:
            settings, self.entities, eligible = settings_of(run), run.target, run.eligible[1]
        else:
            assert not isinstance(target, Alignment)
            (self.entities,) = describe_all(read_all([target], settings), settings)
            eligible = self.entities.linkable
            if settings.target_types:
                eligible = eligible & self.entities.of_types(settings.target_types)
            agreeing = (hint.rpartition("=")[2].strip() for hint in settings.must_agree)
            check_fields("--must-agree", agreeing, [self.entities.graph], "the target")
        with stage("Indexing"):
            rows = Rows(self.entities)
            source = (rows if run.source is run.target else Rows(run.source)) if run else None
            self._materials = IndexMaterials(source, rows, links_of(run) if run else Posteriors(), settings.without)
            self._shortlists = Shortlists(self._materials, eligible & ~self.entities.is_property)
        self._reader = RecordReader([source, rows] if source else [rows], settings)
        self._scorer = Scorer(model_of(run) if run else None, int(eligible.sum()), settings.must_agree)

    def __repr__(self) -> str:
        return f"<Index of {len(self._shortlists):,} entities>"

    def lookup(self, record: Record, limit: int = 5) -> list[ExplainedLink]:
        """The likeliest entities for a name or a dict of fields, the best first, however unlikely they are."""
        if not isinstance(limit, Integral) or limit < 1:
            raise AutoAlignError(f"limit must be a positive whole number, not {limit!r}")
        query = self._materials.query(self._reader.read(record))
        nodes = self._shortlists.of(query, limit)
        if not len(nodes):
            return []
        found = self._scorer.candidates(ShortlistMaterials(self._materials, query, nodes))
        return [
            ExplainedLink(
                query.record.graph.nodes[0],
                self.entities.graph.nodes[node := nodes[found.pairs.target[at]]],
                float(found.confidence[at]),
                EXACT_MATCH if self.entities.is_concept[node] else SAME_AS,
                _reasons({name: float(weights[at]) for name, weights in found.evidence.items()}),
            )
            for at in range(min(limit, len(found.pairs)))
        ]


def _as_run(target: GraphInput | Alignment) -> Alignment | None:
    """A saved run is taken as its review leaves it."""
    if isinstance(target, str | os.PathLike) and target != "" and (Path(target) / INDEX).is_file():
        return DecisionFile(load(target), Path(target)).applied()
    return target if isinstance(target, Alignment) else None


def _reasons(terms: dict[str, float]) -> dict[str, float]:
    names = sorted(terms, key=terms.__getitem__, reverse=True)
    return {name: round(terms[name], 2) for name in names if abs(terms[name]) >= _LEAST_REASON}
