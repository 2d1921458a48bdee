"""The command that shows one graph."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from autoalign.cli import options as o
from autoalign.cli.terminal import say, showing_progress


def inspect(
    file: Annotated[
        Path, Argument(metavar="FILE", help="An RDF file, a folder of them, or one side's file in a benchmark folder.")
    ],
    format: o.Format = None,
    skip_bad_lines: o.SkipBadLines = False,
    type_predicates: o.TypePredicates = None,
) -> None:
    """Show what the aligner sees in a graph."""
    from autoalign.describing.entities import Entities
    from autoalign.reading.graphs import read_graph
    from autoalign.review.inspection import describe

    with showing_progress():
        lines = list(describe(Entities(read_graph(file, 1, format, skip_bad_lines), type_predicates or ())))
    say(lines)
