"""A benchmark's figures as a Markdown table, row by row."""

from collections.abc import Sequence

from autoalign.evaluation.benchmark import Measurement


class Table:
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
