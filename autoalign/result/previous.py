"""What a run takes over from the one before it: the decisions, and the ids of the clusters."""

import logging
import os
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, cast

from autoalign.clustering.decisions import check_consistent
from autoalign.clustering.pool import Pool
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.errors import AutoAlignError, some_of
from autoalign.io.files import PathLike
from autoalign.result.alignment import Alignment
from autoalign.result.changes import Baseline, summary_of_changes
from autoalign.result.cluster_ids import ClusterIds
from autoalign.result.clustering import Clustering
from autoalign.result.decision_file import DECISIONS, DecisionFile
from autoalign.result.decisions import decided_pairs, given_decisions
from autoalign.result.saving import load
from autoalign.result.successors import Successors

Result = TypeVar("Result", bound=Alignment)

_log = logging.getLogger("autoalign")


def load_previous(previous: PathLike | Alignment | None, kind: type[Alignment]) -> Alignment | None:
    """The earlier run, which must be of this kind. A saved one has the decisions of its review applied."""
    if previous is None:
        return None
    if not isinstance(previous, Alignment | str | os.PathLike):
        raise AutoAlignError(f"previous must be a result or the folder of a saved run, not {type(previous).__name__}")
    run = previous if isinstance(previous, Alignment) else DecisionFile(load(previous), Path(previous)).applied()
    if type(run) is not kind:
        made_by, wanted = ("align", "cluster") if kind is Clustering else ("cluster", "align")
        raise AutoAlignError(f"--previous is a run of `{made_by}`, but `{wanted}` can only continue one of its own")
    return replace(run, baseline=None)  # or each run would keep all earlier ones in memory


class Previous:
    """An earlier run, in terms of today's entities."""

    def __init__(self, run: Alignment, source: Entities, target: Entities) -> None:
        self._run, self._sides = run, (source, target)
        self._successors = Successors(run, source, target)
        sides = zip((run.source, run.target), self._successors.ids, strict=True)
        if all(ids.keys().isdisjoint(side.graph.nodes) for side, ids in sides):
            raise AutoAlignError(
                "--previous shares no entity with these inputs; give the same tables or graphs, in the same order"
            )
        given = {ids: decision for ids, decision in given_decisions(run).items() if decision}
        self._decisions = self._successors.carried_over(given)
        self._unplaced = {
            ids: decision
            for ids, decision in self._decisions.items()
            if ids[0] not in source.graph or ids[1] not in target.graph
        }
        if lost := len(given) - len(self._decisions) + len(self._unplaced):
            _log.warning(
                "--previous: %d decision(s) have no effect, as an entity has left or its row has changed", lost
            )

    def decisions_under(self, accepted: Pairs, rejected: Pairs) -> tuple[Pairs, Pairs]:
        """The accepted and the rejected pairs of --known, and the earlier run's decisions on all other pairs."""
        source, target = self._sides
        earlier = decided_pairs(self._decisions, source.graph, target.graph)
        was_accepted, was_rejected = map(source.turned, earlier) if isinstance(source, Pool) else earlier
        overruled = was_accepted[was_accepted.among(rejected)] + was_rejected[was_rejected.among(accepted)]
        if len(overruled):
            names = [" to ".join(ids) for ids in self._ids_of(overruled)]
            _log.warning("--known reverses what --previous had decided on the link from %s", some_of(names))
        known = accepted + rejected
        accepted += was_accepted[~was_accepted.among(known)]
        rejected += was_rejected[~was_rejected.among(known)]
        if isinstance(source, Pool):
            check_consistent(
                self._ids_of(accepted),
                self._ids_of(rejected),
                "--known with --previous" if len(known) else "--previous",
            )
        return accepted, rejected

    def cluster_ids(self) -> ClusterIds:
        run, successors = cast(Clustering, self._run), self._successors.ids[0]
        kept = {successors[entity]: id for entity, id in run.cluster_of.items() if entity in successors}
        return ClusterIds(kept, run.first_free_id)

    def continued_by(self, result: Result) -> Result:
        run = self._run
        # The rest of the earlier run may be overwritten, so that one folder can hold each month's.
        decision_files = [path for path in run.inputs if path.name == DECISIONS]
        result = replace(
            result,
            baseline=Baseline(run, self._successors.ids),
            unplaced=self._unplaced | result.unplaced,
            inputs=(*result.inputs, *decision_files[-1:]),
        )
        return replace(result, notes=[*result.notes, summary_of_changes(result.changes)])

    def _ids_of(self, pairs: Pairs) -> list[tuple[str, str]]:
        sources, targets = (side.graph.nodes for side in self._sides)
        return [(sources[start], targets[end]) for start, end in zip(*pairs.ends, strict=True)]
