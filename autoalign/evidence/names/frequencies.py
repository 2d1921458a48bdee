"""Evidence from how many entities have a given name, or none."""

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Floats, Ints, Mask, number, numbering
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.core.sides import on_each
from autoalign.core.sparse import cosines
from autoalign.entities.names import Names
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import BuiltInEvidence

_MOST_HOLDERS = 1000
_USUAL_HOLDERS = 4  # so many may well be duplicates of one entity
_LOWEST_RATIO = 0.1  # of m to u
_PRIOR_LINKS = 1.0  # pseudo-count of links with one nameless end


class Namesakes(BuiltInEvidence):
    """The term frequency adjustment of names: the log of the number of holders, as far as two names are alike."""

    name, weight = "namesakes", -10.0
    description = "Against: other entities have the same name too."

    def __init__(self, materials: Materials) -> None:
        self._names, self._trigrams = materials.names, materials.trigrams
        self._holders = on_each(_holders, self._names, materials.records.vectors)
        if materials.source is materials.target:  # both ends of a pair are among the holders
            self._holders = [holders - 1 for holders in self._holders]

    def score(self, pairs: Pairs) -> Floats:
        holders = np.minimum(self._holders[0][pairs.source], self._holders[1][pairs.target])
        common = np.flatnonzero(holders > 1)
        best_names = (names.starts[end[common]] for names, end in zip(self._names, pairs.ends, strict=True))
        rarity = np.log1p((holders[common] - 1) / _USUAL_HOLDERS) / np.log(_MOST_HOLDERS)
        scores = np.full(len(pairs), np.nan)
        scores[common] = rarity * cosines(*self._trigrams, *best_names)
        return scores


class Nameless(BuiltInEvidence):
    """One of the two has a name and the other has none: that counts against, as far as it is rarer on links than by chance."""

    name, weight = "nameless", -6.0
    description = "Against: only one of the two has a name, which is rare among the links."

    def __init__(self, materials: Materials) -> None:
        sides = materials.source, materials.target
        self._is_named = [side.names.counts > 0 for side in sides]
        source, target = (named[side.matchable].mean() for named, side in zip(self._is_named, sides, strict=True))
        self._u = source * (1 - target) + target * (1 - source)
        self._score = _scored(self._u)

    @staticmethod
    def applies(materials: Materials) -> bool:
        sides = materials.source, materials.target
        has_nameless = any((side.names.counts[side.matchable] == 0).any() for side in sides)
        return has_nameless and all(side.matchable.any() for side in sides)

    def score(self, pairs: Pairs) -> Floats:
        return np.where(self._is_one_named(*pairs.ends), self._score, np.nan)

    def update(self, posteriors: Posteriors) -> bool:
        links = posteriors.confident
        seen, by_chance = np.count_nonzero(self._is_one_named(*links.ends)), self._u * len(links)
        before = self._score
        self._score = _scored((seen + _PRIOR_LINKS) / (by_chance + _PRIOR_LINKS))
        return self._score != before

    def _is_one_named(self, sources: Ints, targets: Ints) -> Mask:
        return self._is_named[0][sources] != self._is_named[1][targets]


def _scored(ratio: float) -> float:
    return float(np.log(np.clip(ratio, _LOWEST_RATIO, 1)) / np.log(_LOWEST_RATIO))


def _holders(names: Names, records: csr_array) -> Ints:
    """For each node, how many different records have its best name; 0 if it has none. Exact copies count once."""
    spelling = number(names.best_of(names.folded), numbering())
    signature = records @ np.random.default_rng(0).random(records.shape[1])
    _, firsts = np.unique(signature, return_index=True)
    return np.bincount(spelling[firsts], minlength=len(spelling))[spelling].clip(max=_MOST_HOLDERS) * (names.counts > 0)
