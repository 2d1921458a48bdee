"""Runs the command on every data set in a folder, each in a fresh process."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from autoalign.errors import AutoAlignError
from autoalign.evaluation.metrics import Accuracy, accuracy, all_pairs, judged, ranking
from autoalign.evaluation.reference import read_reference, read_scope
from autoalign.io.inputs import is_rdf, table_format
from autoalign.io.links.listing import IdPair
from autoalign.io.links.reading import read_links
from autoalign.io.rdf.benchmark_folders import benchmark_side


@dataclass(frozen=True)
class Process:
    output: str
    seconds: float
    cpu_seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Measurement:
    accuracy: Accuracy
    hits_at_1: float | None
    mean_confidence: float | None
    process: Process


class Scoreboard:
    """The figures as a Markdown table, row by row."""

    def __init__(self, names: Sequence[str], with_hits: bool, with_peer: bool) -> None:
        self._columns = ["Precision", "Recall", "F1", *["Hits@1"] * with_hits, "Confidence", "Seconds", "Peak MiB"]
        self._columns += ["Peer F1", "Peer seconds"] * with_peer
        self._width = max(map(len, ["Pair", *names]))
        self._seconds = self._peer_seconds = 0.0

    def header(self) -> list[str]:
        rule = "|".join(
            ["", "-" * (self._width + 2), *("-" * (max(len(name), 5) + 1) + ":" for name in self._columns), ""]
        )
        return [self._line("Pair", dict(zip(self._columns, self._columns, strict=True))), rule]

    def row(self, name: str, ours: Measurement, peer: tuple[float | None, float] | None) -> str:
        peer_f1, peer_seconds = peer or (None, 0.0)
        self._seconds += ours.process.seconds
        self._peer_seconds += peer_seconds
        shares = {"Precision": ours.accuracy.precision, "Recall": ours.accuracy.recall, "F1": ours.accuracy.f1}
        optional = {"Hits@1": ours.hits_at_1, "Confidence": ours.mean_confidence, "Peer F1": peer_f1}
        cells = {column: f"{share:.3f}" for column, share in (shares | optional).items() if share is not None}
        cells |= {"Seconds": f"{ours.process.seconds:.1f}", "Peer seconds": f"{peer_seconds:.1f}"}
        return self._line(name, cells | {"Peak MiB": str(ours.process.peak_bytes >> 20)})

    def footer(self) -> list[str]:
        total = self._line("All", {"Seconds": f"{self._seconds:.1f}", "Peer seconds": f"{self._peer_seconds:.1f}"})
        return (
            [total, "", f"{self._seconds / self._peer_seconds:.2f} times the peer's time"]
            if self._peer_seconds
            else [total]
        )

    def _line(self, name: str, cells: dict[str, str]) -> str:
        aligned = (cells.get(column, "").rjust(max(len(column), 5)) for column in self._columns)
        return f"| {name.ljust(self._width)} | {' | '.join(aligned)} |"


def find_pairs(folder: Path, only: Sequence[str]) -> list[Path]:
    if not folder.is_dir():
        raise AutoAlignError(f"{folder}: no such folder")
    pairs = [folder] if _files_of(folder) else [path for path in sorted(folder.iterdir()) if _files_of(path)]
    if not pairs:
        raise AutoAlignError(f"{folder}: found no folder with gold.* and its inputs, or in a benchmark's layout")
    if unknown := set(only) - {pair.name for pair in pairs}:
        raise AutoAlignError(f"{folder} has no pair named {min(unknown)}")
    return [pair for pair in pairs if not only or pair.name in only]


def measure(pair: Path, options: Sequence[str], with_hits: bool) -> Measurement:
    *inputs, gold = _files_of(pair)
    reference, scope = read_reference(gold), read_scope(next(pair.glob("scope.txt"), None))
    if not _is_pair(pair):
        return _measure_clusters(inputs, options, reference, scope)
    with tempfile.TemporaryDirectory() as folder:
        links, types, candidates = (Path(folder, f"{name}.tsv") for name in ("links", "types", "candidates"))
        outputs = ["-o", links, "--type-pairs", types, *(["--candidates", candidates] if with_hits else [])]
        process = _run([sys.executable, "-m", "autoalign", "align", *map(str, [*inputs, *outputs]), *options])
        # A reference may link types instead of entities.
        found = max(
            (read_links(path).confidences for path in (links, types)), key=lambda pairs: len(reference & pairs.keys())
        )
        ranked = read_links(candidates) if with_hits else None
    counted = judged(found, scope)
    return Measurement(
        accuracy(counted, reference),
        ranking(ranked.links, ranked.scores or [], reference).hits_at_1 if ranked else None,
        fmean(found[link] for link in counted) if counted else None,
        process,
    )


def measure_peer(pair: Path, command: str) -> tuple[float | None, float]:
    """The F1 that the peer prints, and the seconds that it prints or else takes."""
    words = shlex.split(command)
    process = _run([word.replace("{}", str(pair)) for word in words] if "{}" in command else [*words, str(pair)])
    f1, seconds = (re.findall(rf"(?i)\b{name}[\s:=]+(\d*\.?\d+)", process.output) for name in ("f1", "seconds"))
    return float(f1[-1]) if f1 else None, float(seconds[-1]) if seconds else process.seconds


def _measure_clusters(
    inputs: Sequence[Path], options: Sequence[str], reference: set[IdPair], scope: set[str] | None
) -> Measurement:
    with tempfile.TemporaryDirectory() as folder:
        links = Path(folder, "links.tsv")
        process = _run([sys.executable, "-m", "autoalign", "cluster", *map(str, [*inputs, "-o", links]), *options])
        found = read_links(links).confidences
    confidences = [found[link] for link in judged(found, scope)]
    scores = accuracy(judged(all_pairs(found), scope), all_pairs(reference))
    return Measurement(scores, None, fmean(confidences) if confidences else None, process)


def _is_pair(folder: Path) -> bool:
    return bool(benchmark_side(folder, 1)) or any(folder.glob("target.*"))


def _files_of(folder: Path) -> list[Path]:
    """The inputs, then the reference. With no target, every other table and graph is an input to cluster."""
    if benchmark_side(folder, 1):
        return [folder] * 3
    if (gold := min(folder.glob("gold.*"), default=None)) and not _is_pair(folder):
        others = (
            path for path in sorted(folder.iterdir()) if path.is_file() and not path.name.startswith(("gold", "."))
        )
        inputs = [path for path in others if table_format(path) or is_rdf(path)]
        return [*inputs, gold] if inputs else []
    found = [min(folder.glob(f"{name}.*"), default=None) for name in ("source", "target", "gold")]
    return [path for path in found if path] if all(found) else []


def _run(command: list[str]) -> Process:
    start = time.perf_counter()
    try:
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    except OSError as error:
        raise AutoAlignError(f"cannot run {command[0]}: {error.strerror}") from error
    with child:
        output = child.stdout.read().decode(errors="replace") if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        cause = (output.strip().splitlines() or [f"exit status {os.waitstatus_to_exitcode(status)}"])[-1]
        raise AutoAlignError(f"the run failed: {cause.removeprefix('error: ')}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Process(output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_bytes)
