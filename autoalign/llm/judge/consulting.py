"""Puts questions to a judge: the controls, then batches of doubtful pairs with a refit between them."""

from collections.abc import Callable

import numpy as np

from autoalign.core.candidates import Candidates
from autoalign.core.judgement import Judgement
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.linking.answers import Answers
from autoalign.linking.asking import next_questions
from autoalign.llm.judge.judges import Judge
from autoalign.llm.judge.questions import QuestionWriter
from autoalign.llm.judge.selection import select_controls
from autoalign.llm.judge.weighing import JudgeResult

_SMALLEST_BATCH = 40  # later ones are half of all before them, since a refit of a large run takes long
_SMALLEST_SHARE = 40  # with fewer questions, the controls would take most of them


def share_of_questions(left: int, runs_left: int) -> int:
    """Of the questions that are left, those for the next of several runs."""
    return min(left, max(left // runs_left, _SMALLEST_SHARE))


def consult(
    judge: Judge,
    source: Entities,
    target: Entities,
    candidates_given: Callable[[Answers], Candidates],
    most: int,
    seed: int,
) -> JudgeResult:
    """The controls go ahead of the first batch, so that the verdicts before an outage can still be calibrated."""
    writer, found = QuestionWriter(source, target), candidates_given(Answers())
    controls = select_controls(found, source, target, most, seed)
    heard, asked, confidences = Judgement(judge.name, Pairs(), np.zeros(0)), Pairs(), np.zeros(0)
    ahead = controls.sure + controls.rivals
    result = JudgeResult.of(heard, controls, confidences, judge.destination)

    while len(controls.rivals) and len(asked) < most and not heard.outage:  # with no controls, no answer could count
        if len((answers := result.answers()).pairs):
            found = candidates_given(answers)
        asked += ahead
        size = min(max(_SMALLEST_BATCH, len(asked) // 2), most - len(asked))
        batch = _next_batch(found, asked, size, within_one_graph=source is target)
        if not len(batch.pairs):
            break
        heard += judge.ask(ahead + batch.pairs, writer)
        asked, ahead = asked + batch.pairs, Pairs()
        confidences = np.append(confidences, batch.confidence[batch.pairs.among(heard.pairs)])
        result = JudgeResult.of(heard, controls, confidences, judge.destination)
    return result


def _next_batch(found: Candidates, asked: Pairs, size: int, within_one_graph: bool) -> Candidates:
    if within_one_graph:  # each pair is there in both directions
        asked += asked.turned()
        found = found[(found.pairs.source < found.pairs.target) | ~found.pairs.turned().among(found.pairs)]
    found = found[~found.pairs.among(asked)]
    return found[next_questions(found, size)]
