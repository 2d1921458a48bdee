"""The commands that work on graphs, links and saved runs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import autoalign
from autoalign.cli import options as o
from autoalign.cli.terminal import say, showing_progress
from autoalign.errors import AutoAlignError
from autoalign.settings import check_cut


def export(
    run: o.Run,
    output: o.Outputs = None,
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
    result, outputs = autoalign.load(run).cut(threshold, min_precision), Outputs.among(arguments)
    outputs.check(result.inputs)
    with showing_progress():
        written = outputs.write(result)
    say([summarise(result)[-1], f"Wrote {', '.join(map(str, written))}."])


def explain(run: o.Run, iri: Annotated[str, Argument(metavar="IRI", help="An entity of either graph.")]) -> None:
    """Show an entity's partner and runners-up, with the facts for and against each."""
    say(autoalign.explain(autoalign.load(run), iri).split("\n"))


def merge(
    source: o.Source,
    target: Annotated[Path, Argument(metavar="TARGET", help="The other graph.")],
    links: Annotated[Path, Argument(metavar="LINKS", help="Any file of links or decisions.")],
    output: Annotated[Path, Option("-o", "--output", help="The merged graph: .ttl or .nt.", metavar="FILE")],
    format: o.Format = None,
    skip_bad_lines: o.SkipBadLines = False,
) -> None:
    """Write one graph in which linked entities are one."""
    from autoalign.files import check_outputs, write_text
    from autoalign.graph.inputs import all_input_files
    from autoalign.graph.reading import read_pair
    from autoalign.links.known import locate
    from autoalign.links.merging import merge_graphs
    from autoalign.links.reading import read_decisions
    from autoalign.links.triples import triple

    if output.suffix.lower() not in (".ttl", ".nt"):
        raise AutoAlignError(f"{output}: the merged graph is written as .ttl or .nt")
    check_outputs([output], all_input_files([source, target, links], format))
    listing = read_decisions(links)
    with showing_progress():
        graphs = read_pair(source, target, format, skip_bad_lines)
        merged = merge_graphs(*graphs, locate(listing, *graphs, links).links)
        write_text(output, map(triple, merged.statements()))
    say(
        [f"Wrote {output}: {len(graphs[0]):,} + {len(graphs[1]):,} triples, with {len(merged.aliases):,} IRIs unified."]
    )


def inspect(
    file: Annotated[
        Path, Argument(metavar="FILE", help="An RDF file, a folder of them, or one side's file in a benchmark folder.")
    ],
    format: o.Format = None,
    skip_bad_lines: o.SkipBadLines = False,
    type_predicates: o.TypePredicates = None,
) -> None:
    """Show what the aligner sees in a graph."""
    from autoalign.graph.entities import Entities
    from autoalign.graph.reading import read_graph
    from autoalign.review.inspection import describe

    with showing_progress():
        lines = list(describe(Entities(read_graph(file, 1, format, skip_bad_lines), type_predicates or ())))
    say(lines)
