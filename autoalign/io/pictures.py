"""Finds the file that a graph's reference to a picture stands for. Nothing is downloaded."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from autoalign.core.graph import Graph
from autoalign.core.vocabulary import IMAGE_PREDICATES, SCHEMA
from autoalign.errors import AutoAlignError

_CONTENT = tuple(base + name for base in SCHEMA for name in ("contentUrl", "url"))


class PictureFolder:
    def __init__(self, folder: str) -> None:
        self._root = Path(folder).resolve()
        if not self._root.is_dir():
            raise AutoAlignError(f"--images {folder}: no such folder")

    def find(self, reference: str) -> Path | None:
        """The file at the longest ending of the reference's path. No link or ".." leads out of the folder."""
        for spelling in dict.fromkeys((unquote(re.split("[?#]", reference)[0]), reference)):
            parts = [part for part in re.split(r"[/\\]", spelling.strip()) if part]
            for start in range(len(parts) if ".." not in parts else 0):
                try:
                    file = self._root.joinpath(*parts[start:]).resolve()
                    if file.is_relative_to(self._root) and file.is_file():
                        return file
                except (OSError, ValueError, RuntimeError):  # no file can have such a name
                    continue
        return None


def references(graph: Graph, predicates: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each node that has a picture, with the IRI or text that names it."""
    content = dict(_objects(graph, _CONTENT))  # schema.org lets an ImageObject stand between the two
    wanted = (*IMAGE_PREDICATES, *predicates)
    for node, _, picture in graph.edges[graph.using(graph.edges, wanted)].tolist():
        yield node, content.get(picture, graph.nodes[picture])
    for node, _, literal in graph.attributes[graph.using(graph.attributes, wanted)].tolist():
        yield node, graph.values[literal]


def _objects(graph: Graph, predicates: Sequence[str]) -> Iterator[tuple[int, str]]:
    for rows, table in ((graph.edges, graph.nodes), (graph.attributes, graph.values)):
        yield from ((node, table[other]) for node, _, other in rows[graph.using(rows, predicates)].tolist())
