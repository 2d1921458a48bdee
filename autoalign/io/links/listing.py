"""What a file of links says."""

import math
from dataclasses import dataclass, field

IdPair = tuple[str, str]


@dataclass
class Listing:
    links: list[IdPair] = field(default_factory=list)
    rejected: list[IdPair] = field(default_factory=list)
    scores: list[float] | None = None  # of each link, if the file ranks candidates
    is_of_clusters: bool = False  # the links only stand for the groups that they join
    cluster_of: dict[str, str] = field(default_factory=dict)  # the id of each entity's cluster, if that is stated
    confidences: dict[IdPair, float] = field(default_factory=dict)
    labels: tuple[dict[str, str], dict[str, str]] = field(default_factory=lambda: ({}, {}))  # of sources; of targets

    @property
    def pairs(self) -> list[IdPair]:
        """The accepted and the rejected pairs."""
        return [*self.links, *self.rejected]

    def note_confidence(self, pair: IdPair, text: str) -> None:
        """Records a link's confidence, unless it is no number, such as "high"."""
        if (confidence := number_in(text)) is not None:
            self.confidences[pair] = confidence


def number_in(text: str) -> float | None:
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return None if math.isnan(number) else number
