"""The command that merges graphs or tables."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from autoalign.cli import options as o
from autoalign.cli.terminal import say, showing_progress
from autoalign.settings import Join, Settings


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
    join: Annotated[
        Join | None,
        Option(
            help="Keep the unlinked rows of both inputs, of the first, or of neither.",
            show_default="those of each table",
        ),
    ] = None,
    keep: Annotated[
        list[str] | None,
        Option(
            help="Make one row of each cluster, with the common, longest, first or newest value, or all. "
            "COLUMN=RULE is for one column. May be repeated.",
            metavar="RULE",
        ),
    ] = None,
    date_column: Annotated[
        str | None, Option(help="The column that tells which row is newest.", metavar="NAME")
    ] = None,
    provenance: Annotated[
        bool, Option("--provenance", help="Beside each value that --keep chose, name the entity that it came from.")
    ] = False,
    format: o.Format = None,
    skip_bad_lines: o.SkipBadLines = False,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    no_header: o.NoHeader = None,
    id_column: o.IdColumn = None,
    number_rows: o.NumberRows = False,
) -> None:
    """Write one graph in which linked entities are one, or one table of linked rows or of clusters."""
    settings = Settings(**o.settings_among(dict(locals())))
    from autoalign.merging.flow import run_merge
    from autoalign.merging.fusion import Survivorship

    survivorship = Survivorship.of(keep, date_column, provenance)
    with showing_progress():
        outcome = run_merge(files, links, output, settings, clusters, join, survivorship)
    say([f"Wrote {output}: {outcome.summary}."])
