"""Evidence from how many entities have a given name or none, and how many links have unlike names."""

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Floats, Ints, Mask, distinct, joint_keys
from autoalign.core.cosines import cosines
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import BuiltInEvidence

_MOST_HOLDERS = 1000
_USUAL_HOLDERS = 4  # so many may well be duplicates of one entity
_ROUND_OF_THE_ESTIMATE = 2  # fields have been paired by then
_LOWEST_RATIO = 0.1  # of m to u
_PRIOR_LINKS = 1.0  # pseudo-count of links with one nameless end, or with unlike names
_UNLIKE, _COMMON = 0.3, 0.07  # a cosine of trigrams, and the share of links below it at which it costs nothing


class Namesakes(BuiltInEvidence):
    """The term frequency adjustment of names: the log of the number of holders, as far as two names are alike."""

    name, weight = "namesakes", -11.5
    description = "Against: other entities have the same name too."

    def __init__(self, materials: Materials) -> None:
        self._names, self._trigrams = materials.names, materials.trigrams
        self._holders = list(map(_holders, materials.spellings, materials.records.vectors))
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
    """Only one of the two has a name. That counts against, as far as it is rarer on links than by chance."""

    name, weight = "nameless", -7.0
    description = "Against: only one of the two has a name, which is rare among the links."

    def __init__(self, materials: Materials) -> None:
        sides = materials.source, materials.target
        self._is_named = [side.names.counts > 0 for side in sides]
        source, target = (named[side.matchable].mean() for named, side in zip(self._is_named, sides, strict=True))
        self._u = source * (1 - target) + target * (1 - source)
        self._score, self._rounds = 0.0, 0

    @staticmethod
    def applies(materials: Materials) -> bool:
        sides = materials.source, materials.target
        has_nameless = any((side.names.counts[side.matchable] == 0).any() for side in sides)
        return has_nameless and all(side.matchable.any() for side in sides)

    def score(self, pairs: Pairs) -> Floats:
        return np.where(self._is_one_named(*pairs.ends), self._score, np.nan)

    def update(self, posteriors: Posteriors) -> bool:
        """It is estimated once, from links that it had no say in."""
        self._rounds += 1
        if self._rounds != _ROUND_OF_THE_ESTIMATE:
            return False
        links = posteriors.confident
        seen, by_chance = np.count_nonzero(self._is_one_named(*links.ends)), self._u * len(links)
        self._score = _scored((seen + _PRIOR_LINKS) / (by_chance + _PRIOR_LINKS))
        return True

    def _is_one_named(self, sources: Ints, targets: Ints) -> Mask:
        return self._is_named[0][sources] != self._is_named[1][targets]


class UnlikeNames(BuiltInEvidence):
    """Two names have nothing in common. That counts against, as far as it is rare on links."""

    name, weight = "unlike-names", -5.0
    description = "Against: the names have nothing in common, which is rare among the links."
    spelled = True

    def __init__(self, materials: Materials) -> None:
        self._spelled_alike, self._differences = materials.spelled_alike, materials.differences
        self._score, self._rounds = 0.0, 0

    def score(self, pairs: Pairs) -> Floats:
        if not self._score:
            return np.zeros(len(pairs))
        unlikeness = (1 - self._spelled_alike(pairs) / _UNLIKE).clip(min=0)
        return np.where(self._differences.are_acronyms(pairs), 0, self._score * unlikeness)

    def update(self, posteriors: Posteriors) -> bool:
        """It is estimated once, from links that it had no say in."""
        self._rounds += 1
        if self._rounds != _ROUND_OF_THE_ESTIMATE:
            return False
        cosines = self._spelled_alike(posteriors.confident)
        share = (np.count_nonzero(cosines < _UNLIKE) + _PRIOR_LINKS) / (np.count_nonzero(cosines >= 0) + _PRIOR_LINKS)
        self._score = _scored(share / _COMMON)
        return self._score > 0


def _scored(ratio: float) -> float:
    return float(np.log(np.clip(ratio, _LOWEST_RATIO, 1)) / np.log(_LOWEST_RATIO))


def _holders(spelling: Ints, records: csr_array) -> Ints:
    """For each node, how many different records have its best name; 0 if it has none. Exact copies count once."""
    projection = records @ np.random.default_rng(0).random(records.shape[1], np.float32)  # equal for copies
    different = distinct(joint_keys(spelling, projection.view(np.uint32))[spelling >= 0]) >> 32
    counts = np.bincount(different, minlength=spelling.max(initial=0) + 2)
    return counts[spelling].clip(max=_MOST_HOLDERS)
