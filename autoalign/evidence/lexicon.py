"""Names compared word by word, with translations and synonyms learned from the links so far."""

import re
import unicodedata

import numpy as np
from scipy.sparse import csr_array, diags_array

from autoalign.arrays import Floats, Ints, incidence, rank_within, row_numbers, group_max, spans
from autoalign.evidence.features import alike_both_ways
from autoalign.evidence.protocol import Beliefs, Evidence, Pairs
from autoalign.graph.entities import Entities
from autoalign.vectors.sparse import bags, cosines, frequencies, rarity, unit_rows, weigh

_IDEOGRAPHS = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")


def _tokens(text: str, folded: str) -> list[str]:
    tokens = [word[:5] for word in folded.split()]
    for run in _IDEOGRAPHS.findall(text):
        tokens += [*run, *(run[at : at + 2] for at in range(len(run) - 1))]
    return tokens


class LexiconEvidence(Evidence):
    name, weight, neutral = "lexicon", 4.0, 0.3

    def __init__(self, source: Entities, target: Entities) -> None:
        self._names = source.names, target.names
        self._bags = bags(*(list(map(_tokens, n.text, n.folded)) for n in self._names))
        self._rarity = rarity(*self._bags)
        self._size = -1
        self.update(Beliefs())

    def update(self, beliefs: Beliefs) -> bool:
        links = beliefs.confident
        if len(links) < 1.1 * self._size:
            return False
        self._size = len(links)
        links = links[(self._names[0].counts[links.source] > 0) & (self._names[1].counts[links.target] > 0)]
        left, right = self._bags[0][self._names[0].starts[links.source]], self._bags[1][self._names[1].starts[links.target]]
        both = left.multiply(right)
        a, b = csr_array(left - both), csr_array(right - both)
        together = (a.T @ b).tocoo()
        r, c, n = together.row, together.col, together.data
        strength = (n - 1) / np.sqrt(frequencies(a)[r] * frequencies(b)[c])
        keep = (strength > 0.15) & (n >= 2)
        r, c, strength = r[keep], c[keep], strength[keep]
        keep = (rank_within(r, strength) < 2) & (rank_within(c, strength) < 4) | (rank_within(r, strength) < 4) & (rank_within(c, strength) < 2)
        r, c, strength = r[keep], c[keep], np.sqrt(strength[keep])
        V = both.shape[1]
        # a concept is a word that both sides use, or a learned pair of words
        same = np.flatnonzero((frequencies(self._bags[0]) > 0) & (frequencies(self._bags[1]) > 0))
        ident = csr_array((np.ones(V, np.float32), (np.arange(V), np.arange(V))), (V, V))
        self._table = ident + csr_array((strength.astype(np.float32), (r, c)), (V, V))
        self._own = [unit_rows(weigh(m, self._rarity)) for m in self._bags]
        self._mass = [m.power(2) for m in self._own]
        self._cover = [csr_array(self._bags[1] @ self._table.T), csr_array(self._bags[0] @ self._table)]
        for m in self._cover:
            m.data.clip(max=1, out=m.data); m.sort_indices()
        return True

    def score(self, pairs: Pairs) -> Floats:
        source, target = self._names
        pair, left = spans(source.starts[pairs.source], source.counts[pairs.source])
        again, right = spans(target.starts[pairs.target[pair]], target.counts[pairs.target[pair]])
        s = np.sqrt(cosines(self._mass[0], self._cover[0], left[again], right) * cosines(self._cover[1], self._mass[1], left[again], right))
        best = group_max(pair[again], np.nan_to_num(s, nan=-1), len(pairs), -1)
        return np.where(best < 0, np.nan, best)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        from autoalign.evidence.names import _names_of
        source, target = self._names
        found = alike_both_ways(unit_rows(weigh(self._cover[1], self._rarity)), self._own[1], _names_of(source, sources), _names_of(target, targets))
        return Pairs(source.owner[found.source], target.owner[found.target])
