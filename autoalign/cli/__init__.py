"""The command. Its modules import the rest only when they run, so that --help answers at once."""

import gc
import logging
import re
import sys

import typer

from autoalign.cli import aligning, clustering, evaluating, inspecting, merging, reviewing, saved_runs, serving
from autoalign.cli.allocator import reuse_freed_memory
from autoalign.cli.terminal import LogHandler, complain
from autoalign.core.collecting import rare_collections
from autoalign.errors import AutoAlignError

app = typer.Typer(
    help="Link the entities of two knowledge graphs, with no seed links.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    aligning.align,
    clustering.cluster,
    aligning.types,
    reviewing.review,
    serving.serve,
    saved_runs.ask,
    saved_runs.export,
    saved_runs.explain,
    merging.merge,
    inspecting.inspect,
    evaluating.evaluate,
    evaluating.judge,
):
    app.command()(command)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(evaluating.benchmark)


@rare_collections()
def main(arguments: list[str] | None = None) -> None:
    reuse_freed_memory()
    log = logging.getLogger("autoalign")
    log.handlers, log.propagate = [LogHandler()], False
    try:
        status = app(arguments, prog_name="autoalign", standalone_mode=False, obj=arguments or sys.argv[1:])
    except AutoAlignError as error:
        status = complain(str(error))
    except typer.TyperException as error:
        status = complain(error.format_message(), 2)
    except OSError as error:
        status = complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        status = complain("out of memory; `--engine ray` works in shards, and --shard-size makes them smaller")
    except RuntimeError as error:  # PyTorch's way to say the same
        if not re.search("out of memory|allocate memory", str(error)):
            raise
        status = complain("out of memory" + (" on the GPU; try --device cpu" if "CUDA" in str(error) else ""))
    gc.freeze()
    sys.exit(status or 0)
