"""Tests of whether two inputs name things in different languages."""

import numpy as np

from autoalign.core.arrays import Mask
from autoalign.core.cosines import cosines
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import bags, frequencies, ngrams, tfidf
from autoalign.entities.names import Names, in_other_tongues

_SAMPLE = 2000
_UNLIKE = 0.2  # names with a lower cosine of trigrams are different words, not different spellings
_OFTEN, _BY_MISTAKE = 0.1, 3  # a share of the links, and how many more may be false ones
_PRIOR_WORDS = 20
_STRAY_SHARE = 0.02  # any input has a few foreign names


def often_unlike(source: Names, target: Names, links: Pairs) -> bool:
    """Whether it is common for linked entities to have names that are spelled quite differently."""
    sample, are_unlike = sample_spellings(source, target, links)
    return bool(np.count_nonzero(are_unlike) > _OFTEN * len(sample) + _BY_MISTAKE)


def sample_spellings(source: Names, target: Names, links: Pairs) -> tuple[Pairs, Mask]:
    """Some of the links with two names, and which of them spell those quite differently."""
    links = links[(source.counts[links.source] > 0) & (target.counts[links.target] > 0)]
    links = links[:: len(links) // _SAMPLE + 1]
    ends = (source, links.source), (target, links.target)
    spelled = tfidf(*(ngrams([names.folded[at] for at in names.starts[nodes]]) for names, nodes in ends))
    every = np.arange(len(links))
    return links, cosines(*spelled, every, every) < _UNLIKE


def languages_differ(source: Names, target: Names) -> bool:
    """Whether it is more than rare for two nodes, picked at random, to have no script or no language in common."""
    picked = (np.random.default_rng(0).integers(len(side.counts), size=_SAMPLE) for side in (source, target))
    return bool(in_other_tongues(source, target, *picked).mean() > _STRAY_SHARE)


def share_few_words(source: Names, target: Names) -> bool:
    """Whether a word is far less often in the other graph than again in its own, as between two languages."""
    words = bags(*([name.split() for name in names.best_of(names.folded)] for names in (source, target)))
    smaller, larger = sorted(map(frequencies, words), key=np.sum)
    again_in_the_larger = larger[larger > 1].sum() / max(larger.sum(), 1)
    # A few words show nothing, so the share starts at what it would be in one language.
    in_the_larger = (smaller[larger > 0].sum() + _PRIOR_WORDS * again_in_the_larger) / (smaller.sum() + _PRIOR_WORDS)
    return bool(in_the_larger < again_in_the_larger / 2)
