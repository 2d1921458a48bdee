"""Writes a pair again with what could make an aligner blow up, for `autoalign benchmark`.

usage: stress.py PAIR_FOLDER OUT_FOLDER

hub      every entity, and enough nameless nodes to make a million, has an edge to one node
value    every entity has the same value
"""

import gzip
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from autoalign.core.graph import Statement
from autoalign.core.vocabulary import STRING
from autoalign.reading.graphs import read_graph
from autoalign.writing.triples import triple

HUB_EDGES = 1_000_000


def hub(entities: list[str], base: str) -> Iterator[Statement]:
    for member in entities + [f"{base}n{number}" for number in range(HUB_EDGES - len(entities))]:
        yield member, f"{base}member", f"{base}hub", None


def value(entities: list[str], base: str) -> Iterator[Statement]:
    for entity in entities:
        yield entity, f"{base}status", "the same for all", STRING


def main(pair: Path, out: Path) -> None:
    for side in ("source", "target"):
        graph = read_graph(next(pair.glob(f"{side}.*")))
        for stress in (hub, value):
            folder = out / stress.__name__
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(pair / "gold.tsv", folder / "gold.tsv")
            with gzip.open(folder / f"{side}.nt.gz", "wt", compresslevel=1, encoding="utf-8") as stream:
                stream.writelines(map(triple, graph.statements()))
                stream.writelines(map(triple, stress(graph.nodes[: graph.iri_count], f"http://{side}.example/")))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
