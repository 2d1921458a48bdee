"""What the results of all runs share: links that can be cut at a threshold, and written."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from autoalign.core.arrays import Floats
from autoalign.core.link import Link
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT
from autoalign.errors import AutoAlignError
from autoalign.io.files import PathLike, check_outputs
from autoalign.io.links.writing import Labels, RowNumbers, link_frame, write_links
from autoalign.settings import check_cut

if TYPE_CHECKING:
    import polars


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinkSet(ABC):
    threshold: float
    notes: list[str]
    inputs: tuple[Path, ...] = ()  # never written to
    asked_precision: float | None = None  # what the threshold was chosen for

    @property
    @abstractmethod
    def links(self) -> list[Link]:
        """The links at the threshold, the most confident first."""

    @property
    @abstractmethod
    def chosen_confidences(self) -> Floats:
        """The confidences of the pairs that are links if they reach the threshold."""

    @property
    @abstractmethod
    def labels(self) -> Labels: ...

    @property
    def row_numbers(self) -> RowNumbers:
        return {}

    @property
    def has_probabilities(self) -> bool:
        return True

    @property
    def estimated_precision(self) -> float | None:
        return float(self._confidences.mean()) if self.has_probabilities and len(self._confidences) else None

    def above(self, threshold: float) -> Self:
        """The same run, with the links whose confidence is at least `threshold`."""
        check_cut(threshold, None)
        return replace(self, threshold=threshold, asked_precision=None)

    def with_precision(self, precision: float) -> Self:
        """The same run, cut so that its estimated precision is at least `precision`."""
        check_cut(None, precision)
        if not self.has_probabilities:
            raise AutoAlignError("--min-precision needs the probabilities of --method full")
        return replace(self, threshold=threshold_for(self.chosen_confidences, precision), asked_precision=precision)

    def cut(self, threshold: float | None, min_precision: float | None) -> Self:
        """The same run, cut at the threshold or the precision, whichever is given."""
        if min_precision is not None:
            return self.with_precision(min_precision)
        return self if threshold is None else self.above(threshold)

    def write(self, path: PathLike) -> None:
        """Writes the links as the extension says: .nt, .ttl, .tsv, .rdf, .sssom.tsv, .csv or .parquet."""
        write_links(self.output(path), self.links, labels=self.labels, rows=self.row_numbers)

    def to_frame(self) -> "polars.DataFrame":
        """The links, with the columns source, target, confidence, source_label and target_label."""
        return link_frame(self.links, labels=self.labels, rows=self.row_numbers)

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        return f"<p>{self.outcome()}</p>{self.to_frame()._repr_html_()}"

    def output(self, path: PathLike) -> Path:
        check_outputs([Path(path)], self.inputs)
        return Path(path)

    def outcome(self) -> str:
        """The last line of a run's summary."""
        cut = f"{'threshold' if self.has_probabilities else 'cosine threshold'} {self.threshold:g}"
        precision = f"; estimated precision {self.estimated_precision:.3f}" if self.estimated_precision else ""
        return f"{len(self._confidences):,} links at {cut}{precision}."

    @property
    def _confidences(self) -> Floats:
        return self.chosen_confidences[self.chosen_confidences >= self.threshold]


def threshold_for(confidence: Floats, precision: float) -> float:
    """The lowest threshold at which the links' mean confidence reaches `precision`."""
    values, counts = np.unique(confidence[confidence >= MORE_LIKELY_THAN_NOT], return_counts=True)
    values, counts = values[::-1], counts[::-1]
    enough = np.cumsum(values * counts) >= precision * np.cumsum(counts) - 1e-9
    if enough.all():
        return MORE_LIKELY_THAN_NOT
    return float(values[enough][-1]) if enough.any() else precision
