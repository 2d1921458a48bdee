"""`align` and `cluster` under --engine ray."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from autoalign.cli import options as o
from autoalign.cli.terminal import say, showing_progress
from autoalign.errors import AutoAlignError

_NEED_WHOLE_INPUTS = ("report", "save", "candidates", "top_k", "type_pairs", "predicate_pairs", "previous", "changes")


def asks_for_shards(arguments: dict[str, Any]) -> bool:
    for name, flag in (("work_dir", "--work-dir"), ("shard_size", "--shard-size")):
        if arguments[name] is not None and arguments["engine"] != "ray":
            raise AutoAlignError(f"{flag} has no effect without --engine ray")
    return bool(arguments["engine"] == "ray")


def run_in_shards(
    command: Literal["align", "cluster"], inputs: Sequence[Path | None], arguments: dict[str, Any], start: float
) -> None:
    from autoalign.arguments import refuse_in_shards
    from autoalign.cli.outputs import Outputs
    from autoalign.io.inputs import all_input_files

    options, known, clusters = o.settings_among(arguments), arguments["known"], arguments.get("clusters")
    refused = *_NEED_WHOLE_INPUTS, "llm", *(["known"] if command == "align" else [])
    refuse_in_shards(name for name in refused if arguments.get(name))
    Outputs.among(arguments).check(all_input_files([*inputs, known], arguments["format"]))
    from autoalign.distributed import engine

    links = arguments["output"] or []
    paths = [*links, clusters] if clusters else links
    options |= {"shard_size": arguments["shard_size"], "work_dir": arguments["work_dir"] or paths[0].parent}
    with showing_progress(arguments["verbose"]):
        result = getattr(engine, command)(*inputs, **options, **({"known": known} if known else {}))
        for path in links:
            result.write(path)
        if clusters:
            result.write_clusters(clusters)
    say([*result.summary(), f"Wrote {', '.join(map(str, paths))} in {time.perf_counter() - start:.1f} s."])
