"""Writes a pair again with what could make an aligner blow up, for `autoalign benchmark`.

usage: stress.py PAIR_FOLDER OUT_FOLDER

hub        every entity, and enough nameless nodes to make a million, has an edge to one node
value      every entity has the same value
abstracts  6,000 linked entities a side have a text of 5 KB, in which a link's two ends share most sentences
"""

import gzip
import random
import shutil
import sys
from collections.abc import Iterator
from itertools import accumulate, chain
from pathlib import Path

from autoalign.core.graph import Statement
from autoalign.core.vocabulary import STRING
from autoalign.io.graphs import as_quad, read_graph
from autoalign.io.links.reading import read_links
from autoalign.io.rdf.triples import nquads_line

HUB_EDGES = 1_000_000
ABSTRACTS, ABSTRACT_BYTES, SHARE_REWRITTEN = 6000, 5000, 0.3
VOCABULARY, WORDS_A_SENTENCE = 100_000, 15


def hub(entities: list[str], base: str) -> Iterator[Statement]:
    for member in entities + [f"{base}n{number}" for number in range(HUB_EDGES - len(entities))]:
        yield member, f"{base}member", f"{base}hub", None


def value(entities: list[str], base: str) -> Iterator[Statement]:
    for entity in entities:
        yield entity, f"{base}status", "the same for all", STRING


def abstracts(entities: list[str], base: str) -> Iterator[Statement]:
    """The words are invented, and as unevenly used as those of a language."""
    alike, own = random.Random(0), random.Random(base)
    syllables = [first + vowel + last for first in "bcdfghjklmnprstvwz" for vowel in "aeiou" for last in ("", *"lnrst")]
    words = ["".join(alike.choices(syllables, k=1 + rank.bit_length() // 7)) for rank in range(VOCABULARY)]
    weights = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))

    def sentence(chance: random.Random) -> str:
        return " ".join(chance.choices(words, cum_weights=weights, k=WORDS_A_SENTENCE)).capitalize() + ". "

    for entity in entities:
        shared = [sentence(alike) for _ in range(ABSTRACT_BYTES // (4 * WORDS_A_SENTENCE))]
        text = "".join(sentence(own) if own.random() < SHARE_REWRITTEN else one for one in shared)
        yield entity, f"{base}abstract", text[:ABSTRACT_BYTES], "@en"


def main(pair: Path, out: Path) -> None:
    links = sorted(read_links(pair / "gold.tsv").links)[:ABSTRACTS]
    for end, side in enumerate(("source", "target")):
        graph = read_graph(next(pair.glob(f"{side}.*")))
        everyone, linked = graph.nodes[: graph.iri_count], [link[end] for link in links]
        for stress, entities in ((hub, everyone), (value, everyone), (abstracts, linked)):
            folder = out / stress.__name__
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(pair / "gold.tsv", folder / "gold.tsv")
            with gzip.open(folder / f"{side}.nt.gz", "wt", compresslevel=1, encoding="utf-8") as stream:
                statements = chain(graph.statements(), stress(entities, f"http://{side}.example/"))
                stream.writelines(map(nquads_line, map(as_quad, statements)))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
