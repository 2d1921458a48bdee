"""What the kinds of evidence that compare names share."""

import re

import numpy as np
from scipy.sparse import csr_array

from autoalign.comparing.features import alike_both_ways
from autoalign.comparing.items import best_pair, items_of
from autoalign.comparing.protocol import FittedEvidence
from autoalign.constants.amounts import A_FEW, COMMON, RARE
from autoalign.constants.evidence import LETTERS_OF_A_STEM, SPELLED_QUITE_DIFFERENTLY
from autoalign.constants.limits import SAMPLE
from autoalign.core.arrays import Floats, Ints, Mask
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import bags, cosines, frequencies, ngrams, tfidf
from autoalign.entities.entities import Entities
from autoalign.entities.names import Names, in_other_tongues

_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")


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
    """Whether it is common for linked entities to have names that are spelled quite differently."""
    sample, are_unlike = sample_spellings(source, target, links)
    return bool(np.count_nonzero(are_unlike) > COMMON * len(sample) + A_FEW)


def sample_spellings(source: Names, target: Names, links: Pairs) -> tuple[Pairs, Mask]:
    """Some of the links with two names, and which of them spell those quite differently."""
    links = links[(source.counts[links.source] > 0) & (target.counts[links.target] > 0)]
    links = links[:: len(links) // SAMPLE + 1]
    ends = (source, links.source), (target, links.target)
    spelled = tfidf(*(ngrams([names.folded[at] for at in names.starts[nodes]]) for names, nodes in ends))
    every = np.arange(len(links))
    return links, cosines(*spelled, every, every) < SPELLED_QUITE_DIFFERENTLY


def tokens(text: str, folded: str) -> list[str]:
    tokens = [word[:LETTERS_OF_A_STEM] if word.isalpha() else word for word in folded.split()]
    for run in () if text.isascii() else _UNSPACED.findall(text):
        tokens += [*run, *(run[at : at + 2] for at in range(len(run) - 1))]
    return tokens


def tongues_differ(source: Names, target: Names) -> bool:
    """Whether it is more than rare for two nodes, picked at random, to have no script or no language in common."""
    picked = (np.random.default_rng(0).integers(len(side.counts), size=SAMPLE) for side in (source, target))
    return bool(in_other_tongues(source, target, *picked).mean() > RARE)


def share_few_words(source: Names, target: Names) -> bool:
    """Whether a word is far less often in the other graph than again in its own, as between two languages."""
    words = bags(*([name.split() for name in names.best_of(names.folded)] for names in (source, target)))
    smaller, larger = sorted(map(frequencies, words), key=np.sum)
    in_the_larger = smaller[larger > 0].sum() / max(smaller.sum(), 1)
    again_in_the_larger = larger[larger > 1].sum() / max(larger.sum(), 1)
    return bool(in_the_larger < again_in_the_larger / 2)
