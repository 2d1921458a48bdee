"""The command that serves the review page."""

from contextlib import suppress
from typing import Annotated

from typer import Option

from autoalign.cli import options as o
from autoalign.cli.terminal import say

Port = Annotated[int, Option(help="The port on 127.0.0.1; 0 takes any free one.", metavar="N", min=0, max=65535)]


def review(run: o.Run, port: Port = 8642) -> None:
    """Review a saved run of any size in the browser. Each decision is written to DIR/decisions.tsv at once."""
    from autoalign.review.server import ReviewServer

    with ReviewServer(run, port) as server, suppress(KeyboardInterrupt):
        say([f"Open {server.url}", f"Each decision is written to {server.decisions.path}. Ctrl+C stops the server."])
        server.serve_forever()
