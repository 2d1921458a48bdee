"""The decisions that are kept beside a saved run."""

import hashlib
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from filelock import FileLock

from autoalign.errors import AutoAlignError
from autoalign.io.files import check_outputs, write_text
from autoalign.io.links.reading import read_decisions
from autoalign.io.links.tables import read_rows
from autoalign.io.tables.cells import row
from autoalign.result.alignment import Alignment
from autoalign.result.decisions import Decisions, Ids, given_decisions, oriented, with_decisions

DECISIONS = "decisions.tsv"
_HEADER = ["source", "target", "decision"]


class DecisionFile:
    """A saved run's decisions.tsv. It is read again for each change, so that other writers lose nothing."""

    def __init__(self, result: Alignment, folder: Path) -> None:
        self.path = folder / DECISIONS
        self._result, self._given = result, given_decisions(result)

    def read(self) -> Decisions:
        """The file's decisions, over those that the run was given."""
        return self._given | (self.listed() if self.path.exists() else {})

    def applied(self) -> Alignment:
        """The run as its review leaves it."""
        if not self.path.exists():
            return self._result
        inputs = (*(path for path in self._result.inputs if path != self.path), self.path)
        return replace(with_decisions(self._result, self.read()), inputs=inputs)

    def version(self) -> str:
        """A hash of the file's content."""
        return hashlib.sha256(self.path.read_bytes() if self.path.exists() else b"").hexdigest()[:16]

    def record(self, changes: Decisions, version: str) -> bool:
        """Compare and swap: writes the changes only if the file is still at the version that their author saw."""
        with FileLock(self.path.with_name(".decisions.lock")):
            if version != self.version():
                return False
            self.check()
            decisions = self.read() | {oriented(self._result, ids): decision for ids, decision in changes.items()}
            # An empty cell takes back what the run was given.
            write_decisions(self.path, {ids: one for ids, one in decisions.items() if one or ids in self._given})
            return True

    def check(self) -> None:
        """Refuse a file that cannot be written, or that would lose something by it."""
        check_outputs([self.path], [])
        if self.path.exists() and self._mentioned() is None:
            raise AutoAlignError(
                f"{self.path}: a review rewrites this file, so it must hold the columns {', '.join(_HEADER)} "
                "and nothing else; keep notes and titles in a copy"
            )

    def listed(self) -> Decisions:
        """The file's own decisions."""
        listing = read_decisions(self.path)
        accepted, rejected, mentioned = (
            [oriented(self._result, ids) for ids in pairs]
            for pairs in (listing.links, listing.rejected, self._mentioned() or [])
        )
        if both := sorted(set(accepted) & set(rejected)):
            raise AutoAlignError(f"{self.path}: the link from {' to '.join(both[0])} is both accepted and rejected")
        return dict.fromkeys(mentioned, "") | dict.fromkeys(accepted, "accept") | dict.fromkeys(rejected, "reject")

    def _mentioned(self) -> list[Ids] | None:
        """The pairs of all rows, decided or not; None if the file holds more than our three columns."""
        comments, rows = read_rows(self.path)
        if comments or not rows or not _is_header(rows[0][1]):
            return None
        header = [name.lower() for name in rows[0][1]]
        records = [list(zip_longest(header, cells, fillvalue="")) for _, cells in rows[1:]]
        if any(cell and not name for record in records for name, cell in record):
            return None
        return [(record["source"], record["target"]) for record in map(dict, records)]


def write_decisions(path: Path, decisions: Decisions) -> None:
    write_text(path, [row(*_HEADER), *(row(*ids, decision) for ids, decision in decisions.items())])


def _is_header(cells: list[str]) -> bool:
    return sorted(cell.lower() for cell in cells if cell) == sorted(_HEADER)
