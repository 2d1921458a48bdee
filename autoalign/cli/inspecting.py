"""The command that shows one graph."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from autoalign.cli import options as o
from autoalign.cli.terminal import say, showing_progress
from autoalign.settings import Settings


def inspect(
    file: Annotated[
        Path,
        Argument(
            metavar="FILE", help="A table, an RDF file, a folder of them, or one side's file in a benchmark folder."
        ),
    ],
    format: o.Format = None,
    skip_bad_lines: o.SkipBadLines = False,
    type_predicates: o.TypePredicates = None,
    id_column: o.IdColumn = None,
    compare_ids: o.CompareIds = False,
    name: o.Name = None,
    ignore: o.Ignore = None,
) -> None:
    """Show what the aligner sees in a graph or a table."""
    settings = Settings(**o.settings_among(dict(locals())))
    from autoalign.describing.entities import describe_all
    from autoalign.reading.graphs import read_input
    from autoalign.review.inspection import describe

    with showing_progress():
        lines = list(describe(*describe_all([read_input(file, settings)], settings)))
    say(lines)
