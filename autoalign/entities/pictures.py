"""Each node's pictures, as vectors."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from autoalign.core.arrays import Floats, Ints, starts_of
from autoalign.core.graph import Graph
from autoalign.errors import some_of
from autoalign.io.pictures import PictureFolder, references

PictureEncoder = Callable[[Sequence[Path]], dict[Path, Floats]]  # leaves out the files that it cannot read

_MOST_OWNERS = 5  # a picture that more entities of one graph have is a placeholder


@dataclass(frozen=True, eq=False)
class Pictures:
    owner: Ints
    starts: Ints  # the pictures of node n are starts[n]:starts[n + 1]
    vectors: Floats


def find_pictures(
    source: Graph, target: Graph, folder: PictureFolder, encode: PictureEncoder, predicates: Sequence[str]
) -> tuple[tuple[Pictures, Pictures], str]:
    """Both graphs' pictures, and a line that counts those read, missing and damaged."""
    named = {graph: sorted(set(references(graph, predicates))) for graph in (source, target)}
    files = {reference: folder.find(reference) for side in named.values() for _, reference in side}
    vectors = encode(sorted({file for file in files.values() if file}))

    def pictures_of(graph: Graph) -> Pictures:
        owned = [(node, file) for node, reference in named[graph] if (file := files[reference]) and file in vectors]
        owners = Counter(file for _, file in owned)
        owned = [(node, file) for node, file in owned if owners[file] <= _MOST_OWNERS]
        owner = np.array([node for node, _ in owned], np.int64)
        stacked = np.stack([vectors[file] for _, file in owned]) if owned else np.zeros((0, 1), np.float32)
        return Pictures(owner, starts_of(owner, len(graph.nodes)), stacked)

    missing = [reference for reference, file in files.items() if not file]
    damaged = [reference for reference, file in files.items() if file and file not in vectors]
    summary = f"Pictures: {len(vectors):,} read, {_count(missing, 'missing')}, {_count(damaged, 'damaged')}."
    return (pictures_of(source), pictures_of(target)), summary


def _count(references: list[str], fault: str) -> str:
    return f"{len(references):,} {fault}" + (f" ({some_of(references, 3)})" if references else "")
