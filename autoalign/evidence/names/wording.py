"""Evidence from the way in which two names differ, which tells siblings from spellings of one name."""

from collections import defaultdict

import numpy as np

from autoalign.core.arrays import Floats, Ints, mask_of
from autoalign.core.pairs import Pairs
from autoalign.entities.names import Names, in_other_tongues
from autoalign.evidence.materials import Materials
from autoalign.evidence.names.differences import Difference
from autoalign.evidence.protocol import BuiltInEvidence
from autoalign.evidence.similarity import CANDIDATES, best_pair, items_of

_HIGHEST = 16.0
_WEIGHTS = {
    Difference.NONE: 0.1,
    Difference.FORM: 0.0,
    Difference.QUALIFIER: -0.3,
    Difference.AFFIX: 1.0,
    Difference.ABBREVIATION: 1.0,
    Difference.NICKNAME: 1.0,
    Difference.ACRONYM: 3.0,  # nothing else sees the likeness
    Difference.MIDDLE: 0.0,
    Difference.TYPO: 0.0,
    Difference.MODIFIER: -0.2,
    Difference.HEAD: -0.4,
    Difference.WORDS: -0.4,
    Difference.MARKERS: -1.6,
    Difference.SIGNS: -1.6,
}
# Classes, concepts and properties seldom have namesakes. So a like name adds this share of the log of their number.
_SHARES_AMONG_TERMS = {Difference.NONE: 1.05, Difference.FORM: 0.9, Difference.QUALIFIER: 0.2, Difference.TYPO: 0.1}
_SHARE_OF_A_SYNONYM = 0.85  # it is a looser claim than a label, as it may be of something broader


class Wording(BuiltInEvidence):
    name, weight, neutral = "wording", 2 * _HIGHEST, 0.5
    description = "Whether two names are equal, or how they differ: as short forms, by a typo, in words or in numbers."

    def __init__(self, materials: Materials) -> None:
        self._source, self._target = materials.names
        self._differences = materials.differences
        self._is_term = [side.is_term[side.names.owner] for side in (materials.source, materials.target)]
        rarity = np.log(max(materials.source.is_term.sum(), materials.target.is_term.sum()) + 1)
        self._weights = np.array(
            [
                (_WEIGHTS[level], min(_WEIGHTS[level], 0.1) + rarity * _SHARES_AMONG_TERMS.get(level, 0))
                for level in Difference
            ]
        )

    def score(self, pairs: Pairs) -> Floats:
        best = best_pair(self._source.starts, self._target.starts, pairs, self._compare)
        are_foreign = in_other_tongues(self._source, self._target, *pairs.ends)
        return np.where(are_foreign & (best < self.neutral), np.nan, best)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        """Acronyms, which share no trigram with their names."""
        forth = _spelled_out(self._source, sources, self._target, targets)
        return forth + _spelled_out(self._target, targets, self._source, sources).turned()

    def _compare(self, left: Ints, right: Ints) -> Floats:
        are_terms = self._is_term[0][left] & self._is_term[1][right]
        weights = self._weights[self._differences.between(left, right), are_terms.astype(int)]
        synonyms = 2 - self._source.is_preferred[left].astype(int) - self._target.is_preferred[right]
        return self.neutral + weights * _SHARE_OF_A_SYNONYM**synonyms / self.weight


def _spelled_out(short: Names, among_short: Ints, long: Names, among_long: Ints) -> Pairs:
    """The nodes whose name is an acronym, beside those whose name it may stand for."""
    owners, names = defaultdict(list), items_of(short.starts, among_short)
    for at in names[short.is_acronym[names]].tolist():
        owners[short.folded[at].replace(" ", "")].append(short.owner[at])
    is_open = mask_of(among_long, len(long.counts))
    found = [
        (owner, node)
        for letters, holders in owners.items()
        for node in long.spelled_out(letters).tolist()
        if is_open[node]
        for owner in holders[:CANDIDATES]
    ]
    return Pairs(*np.array(found, np.int32).reshape(-1, 2).T)
