"""Scores a judge against reference links, on the doubtful pairs of a finished run."""

from collections.abc import Collection

import numpy as np

from autoalign.core.arrays import Floats, Mask, find
from autoalign.core.pairs import Pairs
from autoalign.errors import AutoAlignError
from autoalign.evaluation.metrics import judged
from autoalign.io.links.listing import IdPair
from autoalign.llm.judge.consulting import consult
from autoalign.llm.judge.judges import Judge
from autoalign.llm.judge.weighing import area_under_curve
from autoalign.result.alignment import Alignment
from autoalign.result.clustering import Clustering


def score_judge(
    run: Alignment, judge: Judge, most: int, reference: set[IdPair], scope: Collection[str] | None
) -> list[str]:
    if isinstance(run, Clustering) or not run.has_probabilities:
        raise AutoAlignError("a judge needs a run of `autoalign align` with --method full")
    # With no refit between the batches, every judge gets the same questions.
    undecided = run.candidates[run.candidates.confidence < 1]
    result = consult(judge, run.source, run.target, lambda _: undecided, most, run.settings["seed"])
    if result.judgement.outage:
        raise AutoAlignError(result.judgement.outage)

    links = _ids(run, result.judgement.pairs)
    covered = judged(links, scope)
    rows = np.flatnonzero([link in covered for link in links])
    is_true = np.array([links[row] in reference for row in rows], bool)
    verdicts, confidences = result.judgement.log_odds[rows], _confidences(run, result.judgement.pairs[rows])
    return [
        *result.notes(),
        f"The reference covers {len(rows):,} of the doubtful pairs, and holds {is_true.sum():,} of them true.",
        _line("The judge", verdicts, verdicts > 0, is_true),
        _line("The run", confidences, confidences >= run.threshold, is_true),
    ]


def _line(who: str, figures: Floats, says_yes: Mask, is_true: Mask) -> str:
    line = f"{who}: right on {np.sum(says_yes == is_true):,}, Yes to {says_yes.sum():,}"
    if is_true.all() or not is_true.any():
        return f"{line}."
    return f"{line}, area under the ROC curve {area_under_curve(figures[is_true], figures[~is_true]):.3f}."


def _ids(run: Alignment, pairs: Pairs) -> list[IdPair]:
    sources, targets = run.source.graph.nodes, run.target.graph.nodes
    return [(sources[source], targets[target]) for source, target in zip(pairs.source, pairs.target, strict=True)]


def _confidences(run: Alignment, pairs: Pairs) -> Floats:
    keys = run.candidates.pairs.keys
    order = np.argsort(keys)
    return run.candidates.confidence[order[find(keys[order], pairs.keys)]]
