"""The command that merges two graphs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from autoalign.cli import options as o
from autoalign.cli.terminal import say, showing_progress


def merge(
    source: o.Source,
    target: Annotated[Path, Argument(metavar="TARGET", help="The other graph.")],
    links: Annotated[Path, Argument(metavar="LINKS", help="Any file of links or decisions.")],
    output: Annotated[
        Path, Option("-o", "--output", help="The merged graph: .ttl, .nt, .trig or .nq.", metavar="FILE")
    ],
    format: o.Format = None,
    skip_bad_lines: o.SkipBadLines = False,
) -> None:
    """Write one graph in which linked entities are one."""
    from autoalign.files import check_outputs
    from autoalign.progress import stage
    from autoalign.reading.graphs import read_dataset
    from autoalign.reading.inputs import all_input_files
    from autoalign.reading.known import locate
    from autoalign.reading.links import read_decisions
    from autoalign.writing.graphs import check_syntax, write_graph
    from autoalign.writing.merging import merge_graphs

    check_syntax(output)
    check_outputs([output], all_input_files([source, target, links], format))
    listing = read_decisions(links)
    with showing_progress():
        with stage("Reading"):
            graphs = read_dataset(source, 1, format, skip_bad_lines), read_dataset(target, 2, format, skip_bad_lines)
        merged = merge_graphs(*graphs, locate(listing, *graphs, links).links)
        write_graph(output, merged.quads())
    say(
        [f"Wrote {output}: {len(graphs[0]):,} + {len(graphs[1]):,} triples, with {len(merged.aliases):,} IRIs unified."]
    )
