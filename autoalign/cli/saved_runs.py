"""The commands that work on a saved run."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import autoalign
from autoalign.cli import options as o
from autoalign.cli.terminal import say, showing_progress
from autoalign.errors import AutoAlignError
from autoalign.settings import QUESTIONS, check_cut


def export(
    run: o.Run,
    output: o.Outputs = None,
    clusters: o.Clusters = None,
    report: o.Report = None,
    candidates: o.Candidates = None,
    top_k: o.TopK = None,
    type_pairs: o.TypePairs = None,
    predicate_pairs: o.PredicatePairs = None,
    threshold: o.Threshold = None,
    min_precision: o.MinPrecision = None,
) -> None:
    """Write a saved run again, at any threshold, with no retraining."""
    arguments = dict(locals())
    from autoalign.cli.outputs import Outputs
    from autoalign.review.summary import summarise

    check_cut(threshold, min_precision)
    result, outputs = reviewed(run).cut(threshold, min_precision), Outputs.among(arguments)
    outputs.check(result.inputs)
    with showing_progress():
        written = outputs.write(result)
    say([summarise(result)[-1], f"Wrote {', '.join(map(str, written))}."])


def ask(
    run: o.Run,
    output: Annotated[Path, Option("-o", "--output", help="A new .csv, .tsv or .parquet file.", metavar="FILE")],
    most: Annotated[int, Option("-n", "--number", help="The most questions to write.", metavar="N", min=1)] = QUESTIONS,
) -> None:
    """Write the questions whose answers would teach a saved run most. Filled in, they are a file for --known."""
    from autoalign.io.tables.writing import write_frame

    if output.exists():
        raise AutoAlignError(f"{output} exists, and may hold answers; name a new file")
    result = reviewed(run)
    questions = result.questions(most)
    if questions.is_empty():
        return say(["No pair is in doubt, so there is nothing to ask."])
    write_frame(result.output(output), questions, ids=("source", "target"))
    say(
        [
            f"Wrote {len(questions):,} question(s) to {output}. Put yes or no under decision, "
            f"then run again with --previous {run} --known {output}."
        ]
    )


def explain(run: o.Run, iri: Annotated[str, Argument(metavar="IRI", help="An entity of either graph.")]) -> None:
    """Show an entity's partner and runners-up, with the facts for and against each."""
    say(autoalign.explain(reviewed(run), iri).split("\n"))


def reviewed(run: Path) -> "autoalign.Alignment":
    """The run, with what was decided in `autoalign review`."""
    from autoalign.result.decision_file import DecisionFile

    file = DecisionFile(autoalign.load(run), run)
    if file.path.exists():
        say([f"With the decisions in {file.path}."])
    return file.applied()
