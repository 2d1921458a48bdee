"""The commands that score against reference links."""

from pathlib import Path
from typing import Annotated, cast

from typer import Argument, Context, Option

import autoalign
from autoalign.cli import options as o
from autoalign.cli.saved_runs import reviewed
from autoalign.cli.terminal import complain, say, showing_progress
from autoalign.errors import AutoAlignError
from autoalign.settings import Settings


def evaluate(
    file: Annotated[Path, Argument(metavar="FILE", help="Links, a saved run, or candidates with a score column.")],
    gold: Annotated[
        Path, Argument(metavar="GOLD", help="The reference links, in any format of links, or a benchmark folder.")
    ],
    scope: o.Scope = None,
    exclude: Annotated[
        Path | None,
        Option(help="Leave out the source entities of these links, such as training links.", metavar="FILE"),
    ] = None,
    by_degree: Annotated[
        Path | None,
        Option(help="Also score by the number of edges that each entity has in this source graph.", metavar="SOURCE"),
    ] = None,
    errors: Annotated[
        Path | None,
        Option(
            help="List the wrong and the missed links, with labels and confidences, as .csv, .tsv or .parquet.",
            metavar="FILE",
        ),
    ] = None,
    clusters: Annotated[
        bool, Option("--clusters", help="Score every pair that the links join, directly or not.")
    ] = False,
) -> None:
    """Score links (precision, recall, F1) or candidates (Hits@1, Hits@10, MR, MRR)."""
    from autoalign.entities.entities import Entities
    from autoalign.io.files import check_outputs
    from autoalign.io.graphs import read_input
    from autoalign.io.inputs import all_input_files
    from autoalign.io.tables.writing import check_table, write_frame
    from autoalign.result.saving import INDEX

    run = reviewed(file) if (file / INDEX).exists() else None
    if errors:
        check_table(errors)
        files = run.inputs if run else all_input_files([file], None)
        check_outputs([errors], files + all_input_files([gold, scope, exclude, by_degree], None))
    scored = autoalign.evaluate(run or file, gold, scope=scope, exclude=exclude, clusters=clusters)

    lines = str(scored).split("\n")
    if scored.as_clusters:
        lines.append(f"scored as clusters, by their {len(scored.links):,} pairs")
    if not scored.reference:
        lines.append(f"{gold} holds no links, so all {len(scored.links):,} that were judged are wrong")
    if errors:
        write_frame(errors, scored.errors(), ids=("source", "target"))
        wrong, missed = len(scored.links - scored.reference), len(scored.reference - scored.links)
        lines.append(f"Wrote {errors}: {wrong:,} wrong and {missed:,} missed.")
    if exclude:
        lines.append(f"{len(scored.reference):,} reference links were left to score")
    if by_degree:
        lines += scored.by_degree(Entities(read_input(by_degree, Settings())))
    say(lines)


def judge(
    run: o.Run,
    gold: Annotated[Path, Argument(metavar="GOLD", help="The reference links.")],
    llm: o.Llm,
    scope: o.Scope = None,
    verbose: o.Verbose = False,
    judge: o.Judge = 100,
    judge_prompt: o.JudgePrompt = None,
    judge_batch: o.JudgeBatch = Settings.judge_batch,
    base_url: o.BaseUrl = None,
    cache_dir: o.CacheDir = None,
    max_tokens: o.MaxTokens = None,
    device: o.Device = Settings.device,
) -> None:
    """Score a judge on the doubtful links of a saved run, to compare prompts and models."""
    settings = Settings(**o.settings_among(dict(locals())))
    from autoalign.arguments import refuse_unused_by_judge
    from autoalign.evaluation.judges import score_judge
    from autoalign.evaluation.reference import read_reference, read_scope
    from autoalign.llm.judge.judges import open_judge
    from autoalign.llm.prompting import open_chat
    from autoalign.result.saving import load

    refuse_unused_by_judge(settings, llm)
    chosen = open_judge(open_chat(cast(str, llm), settings), settings)
    with showing_progress(verbose):
        lines = score_judge(load(run), chosen, cast(int, judge), read_reference(gold), read_scope(scope))
    say(lines)


def benchmark(
    context: Context,
    folder: Annotated[
        Path,
        Argument(
            metavar="FOLDER", help="Its folders each hold gold.*, with source.* and target.* or files to cluster."
        ),
    ],
    only: Annotated[list[str] | None, Option(help="Run only this pair. May be repeated.", metavar="NAME")] = None,
    hits: Annotated[bool, Option("--hits", help="Also rank candidates, and show Hits@1.")] = False,
    peer: Annotated[
        str | None, Option(help="Also run this on each pair's folder, put at {} or at the end.", metavar="COMMAND")
    ] = None,
) -> int:
    """Align or cluster each data set in a folder; show accuracy, time and peak memory. Other options go to each run."""
    from autoalign.evaluation.benchmark import Scoreboard, find_pairs, measure, measure_peer

    pairs, status = find_pairs(folder, only or ()), 0
    table = Scoreboard([pair.name for pair in pairs], hits, bool(peer))
    say(table.header())
    for pair in pairs:
        try:
            say([table.row(pair.name, measure(pair, context.args, hits), measure_peer(pair, peer) if peer else None)])
        except AutoAlignError as error:
            status = complain(f"{pair.name}: {error}")
    say(table.footer())
    return status
