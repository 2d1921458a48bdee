"""Puts a run's questions to a judge, and weighs the answers."""

import logging
from dataclasses import dataclass

import numpy as np

from autoalign.core.arrays import Floats, Mask
from autoalign.core.judgement import Judgement
from autoalign.core.pairs import Pairs
from autoalign.core.progress import stage
from autoalign.entities.entities import Entities
from autoalign.llm.judge.choosing import Docket
from autoalign.llm.judge.evidence import JudgeEvidence
from autoalign.llm.judge.judges import Judge, Outage
from autoalign.llm.judge.portraits import Portraits, Question
from autoalign.llm.judge.worth import Worth, area_under_curve, is_better_than_a_coin, learn_worth

_log = logging.getLogger("autoalign")


@dataclass(frozen=True, eq=False)
class Hearing:
    """The verdicts are log-odds of Yes. Questions that got no answer are left out."""

    on_sure: Floats
    on_rivals: Floats
    judgement: Judgement  # of the doubtful pairs
    worth: Worth | None
    destination: str | None

    def evidence(self) -> JudgeEvidence | None:
        if not self.worth or not len(self.judgement.pairs):
            return None
        return JudgeEvidence(self.judgement.pairs, self.worth.of(self.judgement.log_odds))

    def notes(self) -> list[str]:
        doubtful, controls = len(self.judgement.pairs), len(self.on_sure) + len(self.on_rivals)
        if not doubtful + controls and not self.judgement.outage:
            return ["Judge: no verdicts. It needs doubtful pairs, some links to serve as controls, and answers."]
        sent = f"Their names and facts went to {self.destination}" if self.destination else "Nothing left this machine"
        notes = [f"Judge: {self.judgement.model}, on {doubtful:,} doubtful pairs and {controls:,} controls. {sent}."]
        if self.worth:
            area = area_under_curve(self.on_sure, self.on_rivals)
            notes.append(f"Judge's worth: it ranks a sure link above a rival {area:.0%} of the time.")
        else:
            notes.append("Judge's worth: none, as its answers do not show it to be better than a coin.")
        if self.judgement.outage:
            notes.append(f"The judge stopped early: {self.judgement.outage}.")
        return notes


def questions_of(docket: Docket, source: Entities, target: Entities) -> list[Question]:
    """The controls come first, so that a hearing which is cut short can still weigh its verdicts."""
    pairs = docket.pairs
    return list(map(Portraits(source, target).question, pairs.source.tolist(), pairs.target.tolist()))


def hear(judge: Judge, docket: Docket, source: Entities, target: Entities) -> Hearing:
    questions = questions_of(docket, source, target)
    answers, outage = _ask(judge, questions)
    verdicts = np.array([answers.get(question, np.nan) for question in questions])
    by_pair = dict(zip(docket.pairs.keys.tolist(), verdicts, strict=True))

    def on(pairs: Pairs) -> tuple[Floats, Mask]:
        """The verdicts, and which of the pairs have one."""
        found = np.array([by_pair[key] for key in pairs.keys.tolist()])
        return found[~np.isnan(found)], ~np.isnan(found)

    (on_sure, _), (on_rivals, _), (on_doubtful, is_answered) = on(docket.sure), on(docket.rivals), on(docket.doubtful)
    judgement = Judgement(judge.name, docket.doubtful[is_answered], on_doubtful, outage)
    worth = _worth(on_sure, on_rivals, on_doubtful, docket.confidence[is_answered])
    return Hearing(on_sure, on_rivals, judgement, worth, judge.destination)


def _worth(on_sure: Floats, on_rivals: Floats, on_doubtful: Floats, confidence: Floats) -> Worth | None:
    if not len(on_sure) or not len(on_rivals):
        return None
    on_controls, is_sure = np.append(on_sure, on_rivals), np.append(np.ones(len(on_sure)), np.zeros(len(on_rivals)))
    if not is_better_than_a_coin([on_controls, on_doubtful], [is_sure, confidence]):
        return None
    return learn_worth(on_sure, on_rivals)


def _ask(judge: Judge, questions: list[Question]) -> tuple[dict[Question, float], str | None]:
    answers = {}
    with stage(f"Asking {judge.destination or judge.name}", len(questions)) as advance:
        try:
            for question, verdict in judge.verdicts(questions):
                answers[question] = verdict
                advance(1)
        except Outage as outage:
            _log.warning("the judge answered %d of %d questions: %s", len(answers), len(questions), outage)
            return answers, str(outage)
    return answers, None
