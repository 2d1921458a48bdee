"""Refuses links that were made for other rows. Unlike an IRI, the id 001 means something in almost any table."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from autoalign.core.graph import DERIVED_ID_PREFIX, Graph
from autoalign.core.text import fold
from autoalign.errors import AutoAlignError
from autoalign.io.links.listing import Listing

SAMPLED_LINKS = 200
_LEAST_OVERLAP = 1 / 3  # of the words of two rows that are alike
_ROW_NUMBER = re.compile(r"(.*#)?[1-9]\d*")


def check_links_fit(listing: Listing, source: Graph | None, target: Graph | None, path: Path | str) -> None:
    """Refuses links that were made for other tables, or for these in the other order. RDF may be given as None."""
    source, target = (graph if graph and graph.is_table else None for graph in (source, target))
    has_derived_ids = any(DERIVED_ID_PREFIX in end for pair in listing.pairs for end in pair)
    for at, graph in enumerate((source, target)):
        if graph and graph.has_derived_ids and not has_derived_ids:
            _refuse_numbers((pair[at] for pair in listing.pairs), path)
    if source and target and _runs_backwards(listing, source, target):
        raise AutoAlignError(f"{path}: its links run from the second input to the first; swap the two inputs")
    for side, graph, labels in zip(("source", "target"), (source, target), listing.labels, strict=True):
        if not graph:
            continue
        # A label that is not ASCII may have been spoilt by an encoding.
        usable = ((id, label) for id, label in labels.items() if label.isascii() and fold(label) and id in graph)
        placed = list(islice(usable, SAMPLED_LINKS))
        wrong = [(id, label) for id, label in placed if _words(graph, id).isdisjoint(fold(label).split())]
        if len(wrong) > len(placed) / 2:
            raise AutoAlignError(
                f"{path}: it calls {wrong[0][0]} {wrong[0][1]!r}, but that row of the {side} is another; "
                "give the inputs that the links were made from, in the same order"
            )


def refuse_row_numbers(listing: Listing, graphs: Sequence[Graph], path: Path | str) -> None:
    """Refuses links among any number of inputs that give a row's number where its id is a hash."""
    ends = [end for pair in listing.pairs for end in pair]
    if not any(graph.has_derived_ids for graph in graphs) or any(DERIVED_ID_PREFIX in end for end in ends):
        return
    stated = [graph for graph in graphs if not graph.has_derived_ids]
    unknown = (end for end in ends if not any(end.rpartition("#")[2] in graph for graph in stated))
    _refuse_numbers(unknown, path)


def _refuse_numbers(ids: Iterable[str], path: Path | str) -> None:
    """Refuses row numbers, since nothing tells whether the rows have moved."""
    if any(map(_ROW_NUMBER.fullmatch, ids)):
        raise AutoAlignError(
            f"{path}: it names rows by number, but a table with no id column has ids made from its cells; "
            "give --number-rows if no row has moved since the file was written"
        )


def _runs_backwards(listing: Listing, source: Graph, target: Graph) -> bool:
    """Whether the linked rows are alike only when the links are turned round. One such link may be chance."""
    forwards = backwards = 0
    for start, end in listing.pairs[:SAMPLED_LINKS]:
        as_written = _overlap(_words(source, start), _words(target, end))
        turned = _overlap(_words(source, end), _words(target, start))
        forwards += as_written > turned
        backwards += turned >= max(_LEAST_OVERLAP, 2 * as_written)
    return backwards > max(1, 2 * forwards)


def _words(graph: Graph, id: str) -> set[str]:
    node = graph.node(id)
    start, end = (bisect_left(graph.attributes[:, 0], at) for at in (node, node + 1))
    return {word for literal in graph.attributes[start:end, 2].tolist() for word in fold(graph.values[literal]).split()}


def _overlap(one: set[str], other: set[str]) -> float:
    """The overlap coefficient."""
    return len(one & other) / max(min(len(one), len(other)), 1)
