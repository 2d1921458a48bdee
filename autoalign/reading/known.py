"""Finds the entities that a file of links speaks of."""

import logging
from collections.abc import Container
from pathlib import Path

import numpy as np

from autoalign.core.graph import Graph
from autoalign.core.listing import Listing
from autoalign.core.pairs import Pairs
from autoalign.errors import AutoAlignError, some_of
from autoalign.files import PathLike

_log = logging.getLogger("autoalign")


def known_pairs(listing: Listing | None, source: Graph, target: Graph, path: PathLike | None) -> tuple[Pairs, Pairs]:
    """The accepted and the rejected links, as pairs of nodes."""
    located = locate(listing, source, target, Path(path)) if listing and path else Listing()

    def nodes(links: list[tuple[str, str]]) -> Pairs:
        sources = np.array([source.node(start) for start, _ in links], np.int64)
        return Pairs(sources, np.array([target.node(end) for _, end in links], np.int64))

    return nodes(located.links), nodes(located.rejected)


def locate(listing: Listing, source: Container[str], target: Container[str], path: Path) -> Listing:
    """The links whose ends are in the graphs, each turned to run from source to target. The others are reported."""
    unknown: dict[str, None] = {}

    def placed(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
        found = []
        for start, end in pairs:
            if start in source and end in target:
                found.append((start, end))
            elif end in source and start in target:
                found.append((end, start))
            else:
                unknown.update({iri: None for iri, graph in ((start, source), (end, target)) if iri not in graph})
        return sorted(set(found))

    located = Listing(placed(listing.links), placed(listing.rejected))
    if both := sorted(set(located.links) & set(located.rejected)):
        raise AutoAlignError(f"{path}: the link from {both[0][0]} to {both[0][1]} is both accepted and rejected")
    if not listing.links and not listing.rejected:
        _log.warning("%s holds no links or decisions", path)
    if unknown:
        shown = some_of(list(unknown))
        _log.warning("%s: left out the rows with %d unknown IRI(s), not in their graph: %s", path, len(unknown), shown)
    return located
