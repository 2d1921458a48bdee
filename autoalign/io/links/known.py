"""Finds the entities that known links speak of."""

import logging
import os
from collections.abc import Callable, Container, Iterable, Mapping, Set
from numbers import Integral
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np

from autoalign.core.graph import Graph
from autoalign.core.link import Link, is_absolute
from autoalign.core.pairs import Pairs
from autoalign.errors import AutoAlignError, some_of
from autoalign.io.files import PathLike
from autoalign.io.graphs import Frame
from autoalign.io.inputs import is_frame, is_records
from autoalign.io.links.checks import check_links_fit
from autoalign.io.links.listing import Listing
from autoalign.io.links.reading import read_links, without_candidates
from autoalign.io.links.tables import listing_in


@runtime_checkable
class Result(Protocol):
    """What a run returns."""

    @property
    def links(self) -> list[Link]: ...

    def to_frame(self) -> Frame: ...


Known = PathLike | Frame | Result | Iterable[Link | tuple[str | int, str | int]]

_log = logging.getLogger("autoalign")


def read_known(known: Known | None, name: str = "known") -> Listing | None:
    return None if known is None else without_candidates(listing_of(known, name), known_name(known, name))


def listing_of(links: Known, name: str) -> Listing:
    """The links of a file, a data frame, a run's result or pairs. `name` is for messages, where there is no file."""
    if isinstance(links, str | os.PathLike):
        return read_links(links)
    given: Any = links.to_frame() if isinstance(links, Result) else links
    if is_frame(given) or is_records(given):
        from autoalign.io.tables.opening import table_of

        return listing_in(table_of(given))
    if not isinstance(given, Iterable):
        raise AutoAlignError(f"{name} must be a file, a data frame, a result or pairs, not {type(given).__name__}")
    pairs = list(given.items() if isinstance(given, Mapping) else given)
    confidences = {_ends(link, name): link.confidence for link in pairs if isinstance(link, Link)}
    return Listing([_ends(pair, name) for pair in pairs], confidences=confidences)


def _ends(pair: object, name: str) -> tuple[str, str]:
    if isinstance(pair, Link):
        return pair.source, pair.target
    ends = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str | bytes | Mapping | Set) else []
    if len(ends) != 2 or not all(isinstance(end, str | Integral) for end in ends):
        raise AutoAlignError(f"{name} must be pairs of a source's id and a target's, not {pair!r}")
    return str(ends[0]), str(ends[1])


def known_pairs(listing: Listing | None, source: Graph, target: Graph, known: Known | None) -> tuple[Pairs, Pairs]:
    """The accepted and the rejected links, as pairs of nodes."""
    if listing is None:
        return as_nodes(Listing(), source, target)
    check_links_fit(listing, source, target, known_name(known))
    return as_nodes(locate(listing, source, target, known_name(known)), source, target)


def unplaced_decisions(listing: Listing | None, is_placed: Callable[[str, str], bool]) -> dict[tuple[str, str], str]:
    """The rows about entities that the inputs lack. They have no effect, but a review must not lose them."""
    listing = listing or Listing()
    decisions = dict.fromkeys(listing.links, "accept") | dict.fromkeys(listing.rejected, "reject")
    return {ids: decision for ids, decision in decisions.items() if not is_placed(*ids)}


def is_among(pairs: Pairs, source: Graph, target: Graph) -> Callable[[str, str], bool]:
    """Tells whether two ids, in either order, are those of one of the pairs."""
    ids = {(source.nodes[start], target.nodes[end]) for start, end in zip(pairs.source, pairs.target, strict=True)}
    return lambda start, end: (start, end) in ids or (end, start) in ids


def known_name(known: Known | None, name: str = "known") -> Path | str:
    return Path(known) if isinstance(known, str | os.PathLike) else name


def as_nodes(located: Listing, source: Graph, target: Graph) -> tuple[Pairs, Pairs]:
    def nodes(links: list[tuple[str, str]]) -> Pairs:
        sources = np.array([source.node(start) for start, _ in links], np.int64)
        return Pairs(sources, np.array([target.node(end) for _, end in links], np.int64))

    return nodes(located.links), nodes(located.rejected)


def locate(listing: Listing, source: Container[str], target: Container[str], path: Path | str) -> Listing:
    """The links whose ends are in the graphs, each turned to run from source to target. The others are reported."""
    unknown: dict[str, None] = {}
    # Where two tables use the same ids, a link that only fits the other way round is a mistake.
    ids = (end for pair in listing.pairs for end in pair)
    may_turn = not any(not is_absolute(end) and end in source and end in target for end in ids)

    def placed(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
        found = []
        for start, end in pairs:
            if start in source and end in target:
                found.append((start, end))
            elif may_turn and end in source and start in target:
                found.append((end, start))
            else:
                unknown.update({iri: None for iri, graph in ((start, source), (end, target)) if iri not in graph})
        return sorted(set(found))

    located = Listing(placed(listing.links), placed(listing.rejected))
    if both := sorted(set(located.links) & set(located.rejected)):
        raise AutoAlignError(f"{path}: the link from {both[0][0]} to {both[0][1]} is both accepted and rejected")
    report_unused(listing, list(unknown), path)
    return located


def report_unused(listing: Listing, unknown: list[str], path: Path | str) -> None:
    if not listing.links and not listing.rejected:
        _log.warning("%s holds no links or decisions", path)
    if unknown:
        shown = some_of(unknown)
        _log.warning(
            "%s: left out the rows with %d unknown IRI(s) or id(s), not in their input: %s", path, len(unknown), shown
        )
