"""The command that merges two graphs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from autoalign.cli import options as o
from autoalign.cli.terminal import say, showing_progress
from autoalign.errors import AutoAlignError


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
    from autoalign.reading.graphs import read_pair
    from autoalign.reading.inputs import all_input_files
    from autoalign.reading.known import locate
    from autoalign.reading.links import read_decisions
    from autoalign.writing.merging import merge_graphs
    from autoalign.writing.triples import triple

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
