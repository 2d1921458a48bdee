"""The command that shows one graph, or the match weights between two."""

from pathlib import Path
from typing import Annotated

from typer import Argument

import autoalign
from autoalign.cli import options as o
from autoalign.cli.terminal import say, showing_progress
from autoalign.errors import AutoAlignError
from autoalign.settings import Settings


def inspect(
    file: Annotated[
        Path,
        Argument(
            metavar="FILE", help="A table, an RDF file, a folder of them, one side of a benchmark, or a saved run."
        ),
    ],
    other: Annotated[Path | None, Argument(metavar="OTHER", help="A second input, to align with the first.")] = None,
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
) -> None:
    """Show what the aligner sees in one input; or, for two or a saved run, the paired fields and match weights."""
    options = o.settings_among(dict(locals()))
    settings = Settings(**options)
    from autoalign.entities.entities import describe_all
    from autoalign.io.graphs import read_input, settings_for_each
    from autoalign.result.saving import INDEX
    from autoalign.review.inspection import describe, describe_evidence

    with showing_progress():
        if other:
            lines = list(describe_evidence(autoalign.align(file, other, **options)))
        elif (file / INDEX).exists():
            if settings.changed():
                raise AutoAlignError("options of reading have no effect on a saved run")
            lines = list(describe_evidence(autoalign.load(file)))
        else:
            lines = list(describe(*describe_all([read_input(file, settings_for_each([file], settings)[0])], settings)))
    say(lines)
