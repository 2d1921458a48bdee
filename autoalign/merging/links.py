"""Finds the entities that a merge's links speak of: pairs from one input to a second, or clusters among any."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from autoalign.clustering.decisions import locate_among
from autoalign.clustering.roster import Member, Roster, input_names
from autoalign.errors import AutoAlignError
from autoalign.io.links.checks import SAMPLED_LINKS, check_links_fit, refuse_row_numbers
from autoalign.io.links.known import locate
from autoalign.io.links.listing import IdPair, Listing
from autoalign.merging.inputs import Input


@dataclass(frozen=True, eq=False)
class PairLinks:
    links: list[IdPair]  # from an id of the first input to one of the second
    confidences: list[float | None]


@dataclass(frozen=True, eq=False)
class ClusterLinks:
    links: list[IdPair]  # between entities, as the roster calls them
    roster: Roster

    @classmethod
    def of(cls, placed: "PairLinks | ClusterLinks", inputs: Sequence[Input]) -> "ClusterLinks":
        if isinstance(placed, ClusterLinks):
            return placed
        roster = _roster(inputs, placed.links)
        return cls([(roster.entity(0, start), roster.entity(1, end)) for start, end in placed.links], roster)

    def entities(self) -> Iterator[tuple[str, int, str]]:
        """Each entity with the number of its input and its id there."""
        members = enumerate(self.roster.members)
        return ((self.roster.entity(input, id), input, id) for input, member in members for id in member.ids)


def place_links(
    listing: Listing, inputs: Sequence[Input], path: Path | str, as_clusters: bool
) -> PairLinks | ClusterLinks:
    is_pair = len(inputs) == 2 and not as_clusters
    if is_pair and (_are_one_file(*inputs) or _run_between(listing, *inputs)):
        return _place_in_pair(listing, *inputs, path=path)
    roster = _roster(inputs, listing.pairs)
    if is_pair and not _needs_clusters(listing, roster):
        return _place_in_pair(listing, *inputs, path=path)
    if not all(roster.meant_by(end) for pair in listing.pairs for end in pair):
        ends = {end.rpartition("#")[2] for pair in listing.pairs for end in pair}
        samples = (input.sample_graph(ends) for input in inputs)
        refuse_row_numbers(listing, [graph for graph in samples if graph is not None], path)
    if listing.links and not any(all(map(roster.meant_by, link)) for link in listing.links):
        raise AutoAlignError(f"{path}: none of its links is between entities of the inputs; give LINKS last")
    return ClusterLinks(locate_among(listing, roster, path).links, roster)


def _place_in_pair(listing: Listing, source: Input, target: Input, *, path: Path | str) -> PairLinks:
    ids = {end for pair in listing.pairs[:SAMPLED_LINKS] for end in pair}
    check_links_fit(listing, source.sample_graph(ids), target.sample_graph(ids), path)
    links, stated = locate(listing, source.ids, target.ids, path).links, listing.confidences
    return PairLinks(links, [stated.get(link, stated.get((link[1], link[0]))) for link in links])


def _are_one_file(source: Input, target: Input) -> bool:
    """Whether both inputs are in one workbook or benchmark folder."""
    paths = [Path(one.given) for one in (source, target) if isinstance(one.given, str | os.PathLike)]
    return len(paths) == 2 and paths[0].samefile(paths[1])


def _run_between(listing: Listing, source: Input, target: Input) -> bool:
    return all(start in source.ids and end in target.ids for start, end in listing.links)


def _roster(inputs: Sequence[Input], pairs: Sequence[IdPair]) -> Roster:
    """The inputs' entities: all rows of a table, and of a graph only those in the pairs."""
    spellings = {end for pair in pairs for end in pair}

    def member(name: str, input: Input) -> Member:
        if input.is_table:
            return Member(name, input.row_ids, is_table=True)
        ids = spellings | {spelling.removeprefix(f"{name}#") for spelling in spellings}
        return Member(name, sorted(id for id in ids if id in input.ids), is_table=False)

    return Roster(list(map(member, input_names([input.given for input in inputs]), inputs)))


def _needs_clusters(listing: Listing, roster: Roster) -> bool:
    """Whether some link among two inputs does not run from the one to the other."""
    source, target = (set(member.ids) for member in roster.members)
    if any(len(roster.meant_by(end)) > 1 for link in listing.links for end in link):
        return False
    return any(
        not (start in source and end in target) and not (start in target and end in source)
        for start, end in listing.links
        if roster.meant_by(start) and roster.meant_by(end)
    )
