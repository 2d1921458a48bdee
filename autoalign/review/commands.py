"""The commands that the page offers: to export the reviewed links, and to run again with the decisions."""

import os
import shlex
from collections.abc import Collection, Sequence
from pathlib import Path

from autoalign.result.alignment import Alignment
from autoalign.result.clustering import Clustering


def shareable(arguments: Sequence[str]) -> tuple[str, ...]:
    """A command's arguments as a report may show them: with no server's address, and with relative paths."""
    words = [word for given in arguments for word in (given.split("=", 1) if given.startswith("--") else [given])]
    return tuple(
        "URL" if before == "--base-url" else os.path.relpath(word) if Path(word).anchor == Path.cwd().anchor else word
        for before, word in zip(["", *words], words, strict=False)
    )


def commands(result: Alignment, served_folder: Path | None) -> dict[str, str]:
    """The commands by their use. A report that is a file has no saved run, and so none to export."""
    if served_folder is None:
        return _rerun(result.command, {"--known"}, ["--known", "decisions.tsv"])
    folder = str(served_folder.absolute())
    outputs = ["-o", "links.csv"] + (["--clusters", "clusters.csv"] if isinstance(result, Clustering) else [])
    rerun = _rerun(result.command, {"--known", "--previous"}, ["--previous", folder])
    return {"export": shlex.join(["autoalign", "export", folder, *outputs])} | rerun


def _rerun(command: Sequence[str], dropped: Collection[str], added: list[str]) -> dict[str, str]:
    """The run's command with other options. If it is not known, as after a run from Python, only those to add."""
    if not command:
        return {"rerunOption": shlex.join(added)}
    pairs = zip(["", *command], command, strict=False)
    kept = [word for before, word in pairs if word not in dropped and before not in dropped]
    return {"rerun": shlex.join(["autoalign", *kept, *added])}
