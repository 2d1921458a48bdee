"""Known links among several inputs. They have no direction."""

from pathlib import Path

from autoalign.clustering.groups import groups
from autoalign.clustering.pool import Pool
from autoalign.clustering.roster import Roster
from autoalign.core.pairs import Pairs
from autoalign.errors import AutoAlignError
from autoalign.io.links.checks import refuse_row_numbers
from autoalign.io.links.known import Known, as_nodes, known_name, report_unused
from autoalign.io.links.listing import Listing


def known_among(listing: Listing | None, pool: Pool, known: Known | None) -> tuple[Pairs, Pairs]:
    """The accepted and the rejected links, as pairs of the pool's nodes."""
    if listing:
        refuse_row_numbers(listing, [part.stated for part in pool.parts], known_name(known))
    located = locate_among(listing, pool.roster, known_name(known)) if listing else Listing()
    accepted, rejected = as_nodes(located, pool.graph, pool.graph)
    return pool.turned(accepted), pool.turned(rejected)


def locate_among(listing: Listing, roster: Roster, path: Path | str) -> Listing:
    """The links whose ends are in the inputs, as the roster calls them. The others are reported."""
    unknown: dict[str, None] = {}

    def entity(spelling: str) -> str | None:
        found = roster.meant_by(spelling)
        if len(found) > 1:
            raise AutoAlignError(f"{path}: several inputs have the id {spelling}; write {' or '.join(found)}")
        if not found:
            unknown[spelling] = None
        return found[0] if found else None

    def placed(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
        ends = ((entity(start), entity(end)) for start, end in pairs)
        return sorted({(min(start, end), max(start, end)) for start, end in ends if start and end and start != end})

    located = Listing(placed(listing.links), placed(listing.rejected))
    check_consistent(located.links, located.rejected, path)
    report_unused(listing, list(unknown), path)
    return located


def check_consistent(accepted: list[tuple[str, str]], rejected: list[tuple[str, str]], path: Path | str) -> None:
    group_of = {member: group[0] for group in groups(accepted) for member in group}
    for start, end in rejected:
        if group_of.get(start, start) == group_of.get(end, end):
            raise AutoAlignError(f"{path}: the link from {start} to {end} is rejected, but accepted links join the two")
