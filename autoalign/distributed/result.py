"""The result of a run in shards: its links, without the graphs."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from autoalign.core.link import Link
from autoalign.io.files import PathLike, check_outputs
from autoalign.io.links.writing import write_links


@dataclass(frozen=True, eq=False, repr=False)
class ShardedAlignment:
    rows: pl.DataFrame  # source, target, confidence, relation, source_label, target_label; the most confident first
    threshold: float
    notes: list[str]
    inputs: tuple[Path, ...]  # never written to

    @cached_property
    def links(self) -> list[Link]:
        return [Link(*row) for row in self.rows.select("source", "target", "confidence", "relation").iter_rows()]

    def write(self, path: PathLike) -> None:
        """The extension names the format, as for an `Alignment`."""
        check_outputs([Path(path)], self.inputs)
        write_links(path, self.links, labels=(self._source_name, self._target_name))

    def summary(self) -> list[str]:
        if not len(self.rows):
            return [*self.notes, f"No links: no pair reaches the threshold {self.threshold:g}."]
        precision = self.rows["confidence"].to_numpy().mean()
        outcome = f"{len(self.rows):,} links at threshold {self.threshold:g}; estimated precision {precision:.3f}."
        return [*self.notes, outcome]

    @cached_property
    def _names(self) -> list[dict[str, str | None]]:
        return [dict(self.rows.select(end, f"{end}_label").iter_rows()) for end in ("source", "target")]

    def _source_name(self, iri: str) -> str | None:
        return self._names[0][iri]

    def _target_name(self, iri: str) -> str | None:
        return self._names[1][iri]
