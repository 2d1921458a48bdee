"""What the kinds of evidence that compare names share."""

import re

import numpy as np
from scipy.sparse import csr_array

from autoalign.comparing.features import alike_both_ways
from autoalign.comparing.items import best_pair, items_of
from autoalign.comparing.protocol import FittedEvidence
from autoalign.core.arrays import Floats, Ints
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import cosines, ngrams, tfidf
from autoalign.describing.entities import Entities
from autoalign.describing.names import Names

_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_STEM = 5
_BY_MISTAKE = 5  # a few such links may be false ones


class BestNameEvidence(FittedEvidence):
    """The common shape of evidence that compares names: a pair of entities scores as its best pair of names."""

    spelled = True

    def __init__(self, source: Entities, target: Entities, vectors: tuple[csr_array, csr_array]) -> None:
        """`vectors` have a row for each name."""
        self._names, self._vectors = (source.names, target.names), vectors

    def score(self, pairs: Pairs) -> Floats:
        source, target = self._names
        return best_pair(source.starts, target.starts, pairs, self._compare)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        source, target = self._names
        found = alike_both_ways(*self._vectors, items_of(source.starts, sources), items_of(target.starts, targets))
        return Pairs(source.owner[found.source], target.owner[found.target])

    def _compare(self, left: Ints, right: Ints) -> Floats:
        return cosines(*self._vectors, left, right)


def often_unlike(source: Names, target: Names, links: Pairs) -> bool:
    """Whether over a tenth of the linked entities have names that are spelled quite differently."""
    links = links[(source.counts[links.source] > 0) & (target.counts[links.target] > 0)]
    links = links[:: len(links) // 2000 + 1]
    ends = (source, links.source), (target, links.target)
    spelled = tfidf(*(ngrams([names.folded[at] for at in names.starts[nodes]]) for names, nodes in ends))
    every = np.arange(len(links))
    return bool(np.count_nonzero(cosines(*spelled, every, every) < 0.2) > len(links) / 10 + _BY_MISTAKE)


def tokens(text: str, folded: str) -> list[str]:
    tokens = [word[:_STEM] if word.isalpha() else word for word in folded.split()]
    for run in _UNSPACED.findall(text):
        tokens += [*run, *(run[at : at + 2] for at in range(len(run) - 1))]
    return tokens
