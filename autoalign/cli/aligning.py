"""The commands that align."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from autoalign.cli import options as o
from autoalign.cli.sharding import asks_for_shards, run_in_shards
from autoalign.cli.terminal import say, showing_progress
from autoalign.errors import AutoAlignError
from autoalign.settings import Settings

if TYPE_CHECKING:
    from autoalign.result.alignment import Alignment


def align(
    context: Context,
    source: o.Source,
    target: o.Target = None,
    output: o.Outputs = None,
    changes: o.Changes = None,
    report: o.Report = None,
    save: o.Save = None,
    candidates: o.Candidates = None,
    top_k: o.TopK = None,
    type_pairs: o.TypePairs = None,
    predicate_pairs: o.PredicatePairs = None,
    verbose: o.Verbose = False,
    threshold: o.Threshold = None,
    min_precision: o.MinPrecision = None,
    cardinality: o.Cardinality = Settings.cardinality,
    source_types: o.SourceTypes = None,
    target_types: o.TargetTypes = None,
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
    method: o.Method = Settings.method,
    without: o.Without = None,
    adaptive_weights: o.AdaptiveWeights = Settings.adaptive_weights,
    encoder: o.Encoder = Settings.encoder,
    image_model: o.ImageModel = Settings.image_model,
    device: o.Device = Settings.device,
    seed: o.Seed = Settings.seed,
    value_encoder: o.ValueEncoder = Settings.value_encoder,
    aggregation: o.Aggregation = Settings.aggregation,
    transitivity: o.Transitivity = False,
    dimensions: o.Dimensions = Settings.dimensions,
    epochs: o.Epochs = None,
    similarity: o.Similarity = None,
    assignment: o.Assignment = Settings.assignment,
    bootstrap: o.Bootstrap = Settings.bootstrap,
    neighbourhood_matching: o.NeighbourhoodMatching = Settings.neighbourhood_matching,
    engine: o.Engine = "memory",
    shard_size: o.ShardSize = None,
    work_dir: o.WorkDir = None,
) -> None:
    """Link the entities of two graphs or tables."""
    arguments, start = dict(locals()), time.perf_counter()
    if asks_for_shards(arguments):
        return run_in_shards("align", [source, target], arguments, start)
    import autoalign
    from autoalign.cli.outputs import Outputs
    from autoalign.io.inputs import all_input_files
    from autoalign.review.summary import summarise

    settings = o.settings_among(arguments | {"top_k": top_k or (10 if candidates else None)})
    outputs = Outputs.among(arguments)
    if not dry_run:
        outputs.check(all_input_files([source, target, known, synonyms, prompt, judge_prompt], format))
    with showing_progress(verbose):
        result = autoalign.align(source, target, llm=llm, known=known, previous=previous, **settings)
        written = [] if dry_run else outputs.write(result)
    if dry_run:
        return say(result.notes[-1:])
    say([*summarise(result), f"Wrote {', '.join(map(str, written))} in {time.perf_counter() - start:.1f} s."])
    fail_after_outage(result)


def fail_after_outage(result: "Alignment") -> None:
    if result.judgement and result.judgement.outage:
        raise AutoAlignError("the links lack some of the judge's verdicts; run again to ask only for those")


def types(
    source: o.Source,
    target: o.Target = None,
    output: o.Outputs = None,
    gold: Annotated[Path | None, Option(help="Score the pairs against these.", metavar="FILE")] = None,
    scope: o.Scope = None,
    verbose: o.Verbose = False,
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
    llm: o.Llm = None,
    base_url: o.BaseUrl = None,
    prompt: o.Prompt = None,
    cache_dir: o.CacheDir = None,
    max_tokens: o.MaxTokens = None,
    encoder: o.Encoder = Settings.encoder,
    device: o.Device = Settings.device,
) -> None:
    """Align types alone, to compare prompts and models."""
    settings = o.settings_among(dict(locals()))
    import autoalign
    from autoalign.core.vocabulary import EQUIVALENT_CLASS
    from autoalign.evaluation.metrics import accuracy, judged
    from autoalign.evaluation.reference import read_reference, read_scope
    from autoalign.io.files import check_outputs
    from autoalign.io.inputs import all_input_files
    from autoalign.io.links.writing import format_of, write_links
    from autoalign.result.alignment import term_links

    if scope and not gold:
        raise AutoAlignError("--scope needs --gold")
    for path in output or ():
        format_of(path)
    check_outputs(output or (), all_input_files([source, target, gold, scope, prompt], format))
    reference, covered = read_reference(gold) if gold else None, read_scope(scope)
    with showing_progress(verbose):
        aligned = autoalign.align_types(source, target, llm=llm, **settings)
    for path in output or ():
        write_links(path, term_links(aligned.pairs, EQUIVALENT_CLASS))
    say(f"{pair.confidence:.2f}  {pair.source}  {pair.target}" for pair in aligned.pairs if not output)
    say([f"{len(aligned.pairs):,} type pairs, {aligned.how}."])
    if reference:
        say([str(accuracy(judged(((pair.source, pair.target) for pair in aligned.pairs), covered), reference))])
