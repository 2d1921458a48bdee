"""The command that merges graphs or tables."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from autoalign.cli import options as o
from autoalign.cli.terminal import say, showing_progress
from autoalign.settings import Settings


def merge(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="The graphs or tables, as align or cluster had them.")
    ],
    links: Annotated[Path, Argument(metavar="LINKS", help="Any file of links or decisions.")],
    output: Annotated[
        Path,
        Option(
            "-o", "--output", help="A graph (.ttl, .nt, .trig, .nq) or a table (.csv, .tsv, .parquet).", metavar="FILE"
        ),
    ],
    clusters: Annotated[
        bool, Option("--clusters", help="Merge two inputs as clusters, even if every link runs between them.")
    ] = False,
    format: o.Format = None,
    skip_bad_lines: o.SkipBadLines = False,
    id_column: o.IdColumn = None,
) -> None:
    """Write one graph in which linked entities are one, or one table of linked rows or of clusters."""
    settings = Settings(**o.settings_among(dict(locals())))
    from autoalign.merging.flow import merge_files

    with showing_progress():
        done = merge_files(files, links, output, settings, clusters)
    say([f"Wrote {output}: {done}."])
