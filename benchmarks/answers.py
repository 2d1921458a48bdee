"""What answers gain. The person and the judge are simulated: both answer from the reference.

It prints a row of F1 for each folder, source of answers and number of them.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl

import autoalign
from autoalign.evaluation.metrics import judged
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


class Benchmark:
    """A folder with gold.*, perhaps scope.txt, and either source.* and target.* or one table to cluster."""

    def __init__(self, folder: Path) -> None:
        self._inputs = [*folder.glob("source.*"), *folder.glob("target.*")] or list(folder.glob("*.csv"))
        self._gold, self._scope_file = min(folder.glob("gold.*")), next(folder.glob("scope.txt"), None)
        self.unanswered, self._scope = self.run(), read_scope(self._scope_file)
        self.reference = read_reference(self._gold)
        if len(self._inputs) == 1:
            self.reference = autoalign.evaluate(self.unanswered, self._gold).reference
            self.reference |= {(end, start) for start, end in self.reference}

    def run(self, **options: Any) -> autoalign.Alignment:
        return (autoalign.cluster if len(self._inputs) == 1 else autoalign.align)(*self._inputs, **options)

    def f1(self, result: autoalign.Alignment) -> float:
        return autoalign.evaluate(result, self._gold, scope=self._scope_file).f1

    def answered(self, batch: int, batches: int) -> Iterator[tuple[int, autoalign.Alignment]]:
        """The run after each batch of true answers. A question that the reference does not cover is passed over."""
        result, pairs = self.unanswered, []
        for _ in range(batches):
            questions = result.questions(batch if self._scope is None else 10 * batch).select("source", "target").rows()
            covered = judged(questions, self._scope)
            pairs += [pair for pair in questions if pair in covered][:batch]
            result = self._deciding(pairs)
            yield len(pairs), result

    def rejecting(self, count: int) -> autoalign.Alignment:
        """The run with some of its wrong links rejected."""
        links = judged(((link.source, link.target) for link in self.unanswered.links), self._scope)
        wrong = sorted(links - self.reference)
        return self._deciding(random.Random(count).sample(wrong, min(count, len(wrong))))

    def _deciding(self, pairs: list[IdPair]) -> autoalign.Alignment:
        rows = [(*pair, "accept" if pair in self.reference else "reject") for pair in pairs]
        return self.run(known=pl.DataFrame(rows, ["source", "target", "decision"], orient="row"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--batch", type=int, default=40, help="true answers between two runs")
    parser.add_argument("--batches", type=int, default=3)
    parser.add_argument("--judge", type=int, nargs="*", default=[300], help="questions to a judge that errs 1 in 10")
    parser.add_argument("--coin", type=int, nargs="*", default=[300], help="questions to a coin")
    parser.add_argument("--rejections", type=int, nargs="*", default=[1, 5])
    given = parser.parse_args()

    def runs(benchmark: Benchmark) -> Iterator[tuple[str, int, autoalign.Alignment]]:
        yield "none", 0, benchmark.unanswered
        yield from (("person", *counted) for counted in benchmark.answered(given.batch, given.batches))
        for name, errors, counts in (("judge", 0.1, given.judge), ("coin", 0.5, given.coin)):
            judge = SimulatedJudge(benchmark.reference, errors)
            yield from ((name, count, benchmark.run(llm=judge, judge=count)) for count in counts)
        yield from (("rejections", count, benchmark.rejecting(count)) for count in given.rejections)

    for folder in given.folders:
        benchmark = Benchmark(folder)
        for source, count, result in runs(benchmark):
            print(folder.name, source, count, f"{benchmark.f1(result):.4f}", sep="\t", flush=True)


if __name__ == "__main__":
    main()
