"""The command that serves an index to OpenRefine and other clients."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import autoalign
from autoalign.cli import options as o
from autoalign.cli.reviewing import Port
from autoalign.cli.terminal import say, showing_progress
from autoalign.settings import Settings

Match = Annotated[float, Option(help="The least confidence of an automatic match.", metavar="X", min=0, max=1)]


def serve(
    path: Annotated[Path, Argument(metavar="PATH", help="A graph, a table, or a saved run, whose target is served.")],
    port: Port = 8643,
    match_from: Match = 0.9,
    format: o.Format = None,
    skip_bad_lines: o.SkipBadLines = False,
    type_predicates: o.TypePredicates = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    no_header: o.NoHeader = None,
    id_column: o.IdColumn = None,
    name: o.Name = None,
    ignore: o.Ignore = None,
    synonyms: o.Synonyms = None,
) -> None:
    """Let OpenRefine match against your data: a service of the W3C Reconciliation Service API 0.2."""
    options = o.settings_among(dict(locals()))
    from autoalign.reconciliation.server import ReconciliationServer, secret_for
    from autoalign.reconciliation.service import Service

    with showing_progress():
        index = autoalign.Index(path, **{option: options[option] for option in Settings(**options).changed()})
        service = Service(index, path.resolve().name, match_from)
    with ReconciliationServer(service, port, secret_for(path)) as server, suppress(KeyboardInterrupt):
        say([f"Add this service in OpenRefine: {server.url}", "Keep the address private. Ctrl+C stops the server."])
        server.serve_forever()
