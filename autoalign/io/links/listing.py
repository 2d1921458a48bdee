"""What a file of links says."""

from dataclasses import dataclass, field


@dataclass
class Listing:
    links: list[tuple[str, str]] = field(default_factory=list)
    rejected: list[tuple[str, str]] = field(default_factory=list)
    scores: list[float] | None = None  # of each link, if the file ranks candidates
    is_of_clusters: bool = False  # the links only stand for the groups that they join
