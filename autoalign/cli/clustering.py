"""The command that finds duplicates and clusters."""

import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from autoalign.cli import options as o
from autoalign.cli.aligning import fail_after_outage
from autoalign.cli.sharding import asks_for_shards, run_in_shards
from autoalign.cli.terminal import say, showing_progress
from autoalign.settings import Cardinality, Settings


def cluster(
    context: Context,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Tables, RDF files, or folders or archives of RDF.")],
    output: o.Outputs = None,
    clusters: o.Clusters = None,
    changes: o.Changes = None,
    report: o.Report = None,
    save: o.Save = None,
    type_pairs: o.TypePairs = None,
    predicate_pairs: o.PredicatePairs = None,
    verbose: o.Verbose = False,
    threshold: o.Threshold = None,
    min_precision: o.MinPrecision = None,
    cardinality: Annotated[
        Cardinality,
        Option(help="one-to-one says that no input has duplicates of its own.", rich_help_panel="Which links"),
    ] = Settings.cardinality,
    known: o.Known = None,
    previous: o.Previous = None,
    format: o.Format = None,
    skip_bad_lines: o.SkipBadLines = False,
    type_predicates: o.TypePredicates = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    no_header: o.NoHeader = None,
    id_column: o.IdColumn = None,
    number_rows: o.NumberRows = False,
    compare_ids: o.CompareIds = False,
    name: o.Name = None,
    ignore: o.Ignore = None,
    must_agree: o.MustAgree = None,
    synonyms: o.Synonyms = None,
    images: o.Images = None,
    image_predicates: o.ImagePredicates = None,
    llm: o.Llm = None,
    base_url: o.BaseUrl = None,
    prompt: o.Prompt = None,
    cache_dir: o.CacheDir = None,
    max_tokens: o.MaxTokens = None,
    judge: o.Judge = None,
    judge_prompt: o.JudgePrompt = None,
    judge_batch: o.JudgeBatch = Settings.judge_batch,
    dry_run: o.DryRun = False,
    type_alignment: o.TypeAlignment = Settings.type_alignment,
    without: o.Without = None,
    encoder: o.Encoder = Settings.encoder,
    image_model: o.ImageModel = Settings.image_model,
    device: o.Device = Settings.device,
    seed: o.Seed = Settings.seed,
    engine: o.Engine = "memory",
    shard_size: o.ShardSize = None,
    work_dir: o.WorkDir = None,
) -> None:
    """Find the duplicates in one table or graph, or the same thing across any number of them."""
    arguments, start = dict(locals()), time.perf_counter()
    if asks_for_shards(arguments):
        return run_in_shards("cluster", files, arguments, start)
    import autoalign
    from autoalign.cli.outputs import Outputs
    from autoalign.io.inputs import all_input_files
    from autoalign.review.summary import summarise_clusters

    settings, outputs = o.settings_among(arguments), Outputs.among(arguments)
    if not dry_run:
        outputs.check(all_input_files([*files, known, synonyms, prompt, judge_prompt], format))
    with showing_progress(verbose):
        result = autoalign.cluster(*files, llm=llm, known=known, previous=previous, **settings)
        written = [] if dry_run else outputs.write(result)
    if dry_run:
        return say([note for note in result.notes if note.startswith("Dry run")])
    say([*summarise_clusters(result), f"Wrote {', '.join(map(str, written))} in {time.perf_counter() - start:.1f} s."])
    fail_after_outage(result)
