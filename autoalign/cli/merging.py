"""The command that merges two graphs or joins two tables."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from autoalign.cli import options as o
from autoalign.cli.terminal import say, showing_progress
from autoalign.settings import Settings


def merge(
    source: o.Source,
    target: Annotated[Path, Argument(metavar="TARGET", help="The other graph or table.")],
    links: Annotated[Path, Argument(metavar="LINKS", help="Any file of links or decisions.")],
    output: Annotated[
        Path,
        Option(
            "-o", "--output", help="A graph (.ttl, .nt, .trig, .nq) or a table (.csv, .tsv, .parquet).", metavar="FILE"
        ),
    ],
    format: o.Format = None,
    skip_bad_lines: o.SkipBadLines = False,
    id_column: o.IdColumn = None,
) -> None:
    """Write one graph in which linked entities are one, or one table in which linked rows are side by side."""
    settings = Settings(**o.settings_among(dict(locals())))
    from autoalign.merging import merge_files

    with showing_progress():
        done = merge_files(source, target, links, output, settings)
    say([f"Wrote {output}: {done}."])
