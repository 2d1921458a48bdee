"""What a judge of known quality would gain. It is no model: it answers from the reference, and errs at random.

usage: simulated_judge.py FOLDER [--judge N] [--errors SHARE...] [--seeds N]
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import autoalign
from autoalign.evaluation.metrics import Accuracy, accuracy, judged
from autoalign.evaluation.reference import read_reference, read_scope
from autoalign.io.links.listing import IdPair
from autoalign.llm.judge.judges import Judge, Verdict
from autoalign.llm.judge.prompt import PLAIN_YES
from autoalign.llm.judge.questions import Question


class SimulatedJudge(Judge):
    def __init__(self, reference: set[IdPair], errors: float, seed: int = 0) -> None:
        self.name = f"simulated from the reference, wrong {errors:.0%} of the time"
        self._reference, self._errors, self._seed = reference, errors, seed

    def verdicts(self, questions: Sequence[Question]) -> Iterator[Verdict]:
        for question in questions:
            is_true = (question.source, question.target) in self._reference
            errs = random.Random(f"{self._seed} {question.source} {question.target}").random() < self._errors
            yield question, PLAIN_YES if is_true != errs else -PLAIN_YES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds source.*, target.*, gold.* and perhaps scope.txt")
    parser.add_argument("--judge", type=int, default=300)
    parser.add_argument("--errors", type=float, nargs="+", default=[0.1, 0.5])
    parser.add_argument("--seeds", type=int, default=1, help="how many judges to draw for each share of errors")
    given = parser.parse_args()
    source, target, gold = (min(given.folder.glob(f"{name}.*")) for name in ("source", "target", "gold"))
    reference, scope = read_reference(gold), read_scope(next(given.folder.glob("scope.txt"), None))

    def score(result: autoalign.Alignment) -> Accuracy:
        return accuracy(judged(((link.source, link.target) for link in result.links), scope), reference)

    print(f"no judge: {score(autoalign.align(source, target))}", flush=True)
    for errors in given.errors:
        for seed in range(given.seeds):
            judge = SimulatedJudge(reference, errors, seed)
            print(f"{judge.name}: {score(autoalign.align(source, target, llm=judge, judge=given.judge))}", flush=True)


if __name__ == "__main__":
    main()
