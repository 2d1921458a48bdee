"""How alike the best pair of two entities' names is spelled."""

import re

import numpy as np
from scipy.sparse import csr_array

from autoalign.arrays import Floats, Ints
from autoalign.evidence.features import alike_both_ways
from autoalign.evidence.items import best_pair, items_of
from autoalign.evidence.protocol import Evidence, Pairs
from autoalign.graph.entities import Entities
from autoalign.graph.names import Names
from autoalign.graph.text import fold
from autoalign.vectors.sparse import cosines, ngrams, tfidf

_QUALIFIER = re.compile(r"(?<=\S)(?:\s*[(（]|, ).*")


class BestNameEvidence(Evidence):
    """The common shape of evidence that compares names: a pair of entities scores as its best pair of names."""

    spelled = True
    _names: tuple[Names, Names]
    _vectors: tuple[csr_array, csr_array]  # a row for each name

    def score(self, pairs: Pairs) -> Floats:
        source, target = self._names
        return best_pair(source.starts, target.starts, pairs, self._compare)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        source, target = self._names
        found = alike_both_ways(*self._vectors, items_of(source.starts, sources), items_of(target.starts, targets))
        return Pairs(source.owner[found.source], target.owner[found.target])

    def _compare(self, left: Ints, right: Ints) -> Floats:
        return cosines(*self._vectors, left, right)


class NameEvidence(BestNameEvidence):
    name, weight, neutral = "names", 4.0, 0.3

    def __init__(self, source: Entities, target: Entities) -> None:
        self._names = source.names, target.names
        self._vectors = tfidf(*(ngrams(self._spellings(names)) for names in self._names))

    def _spellings(self, names: Names) -> list[str]:
        return names.folded


class ShortNameEvidence(NameEvidence):
    """The same without what only tells namesakes apart: "Paris (Texas)" and "Paris, Texas" are "Paris"."""

    name, weight = "short-names", 4.0

    def _spellings(self, names: Names) -> list[str]:
        return short_names(names)


def short_names(names: Names) -> list[str]:
    both = zip(names.text, names.folded, strict=True)
    return [fold(text[: cut.start()]) if (cut := _QUALIFIER.search(text)) else whole for text, whole in both]


def often_unlike(source: Names, target: Names, links: Pairs) -> bool:
    """Whether over a tenth of the linked entities have names that are spelled quite differently."""
    links = links[(source.counts[links.source] > 0) & (target.counts[links.target] > 0)]
    links = links[:: len(links) // 2000 + 1]
    ends = (source, links.source), (target, links.target)
    spelled = tfidf(*(ngrams([names.folded[at] for at in names.starts[nodes]]) for names, nodes in ends))
    every = np.arange(len(links))
    return bool(np.count_nonzero(cosines(*spelled, every, every) < 0.2) > len(links) / 10)
