"""The log-odds of a link before any evidence. It decides how much evidence a link needs in this data."""

import numpy as np

from autoalign.core.arrays import Ints
from autoalign.core.pairs import Pairs
from autoalign.describing.rules import Rules
from autoalign.scoring.decoys import best_cut, offers
from autoalign.scoring.propagation import Odds

_MOST_DECOYS = 600
_SCARCE = 0.05  # with a smaller share of entities linked, the links may be mere namesakes
_HIGHEST, _LOWEST_WHILE_EXPLORING = 1.0, -6.0
_DAMPING, _LARGEST_CUT = 0.7, 3.0
_EXPLORING_ROUNDS, _EXPLORING_GROWTH = 3, 1.03


class Prior:
    """Decoys move it, under a ceiling that the share of linked entities sets.

    While links still multiply, most unlinked entities do have a partner, and decoys would make it far too strict.
    """

    def __init__(self, rules: Rules, seed: int) -> None:
        self._rules = rules
        self._lottery = np.random.default_rng(seed).random(max(map(len, rules.matchable)))
        # The more entities there are, the more look alike by chance.
        self._base = max(-3 - np.log(np.prod([nodes.sum() + 1.0 for nodes in rules.matchable])) / 4, -7.5)
        self._rounds, self._found, self._is_exploring = 0, 0, True
        self.log_odds, self.is_steady, self.decoys = float(self._base), False, Pairs()

    def adapt(self, pairs: Pairs, odds: Odds) -> None:
        sure = pairs[odds.probability > 0.9]
        self._rounds += 1
        self._is_exploring &= self._rounds <= _EXPLORING_ROUNDS or len(sure) > _EXPLORING_GROWTH * self._found
        self._found = len(sure)

        links = sure[self._rules.can_link(sure)]
        decoys = links[links.among(self.decoys)] if len(self.decoys) else links
        cut = best_cut(offers(pairs, odds, decoys, self._rules))
        self.decoys = links[np.argsort((self._lottery[links.source] + self._lottery[links.target]) % 1)[:_MOST_DECOYS]]

        wanted = self.log_odds - _DAMPING * np.clip(cut, -_LARGEST_CUT, _LARGEST_CUT)
        if self._is_exploring:
            wanted = max(wanted, _LOWEST_WHILE_EXPLORING)
        before, self.log_odds = self.log_odds, float(min(wanted, self._ceiling(pairs[odds.probability > 0.5], pairs)))
        self.is_steady = not self._is_exploring and abs(self.log_odds - before) < 0.6

    def _ceiling(self, links: Pairs, candidates: Pairs) -> float:
        """It keeps chance likenesses between unrelated graphs from passing for links and breeding more."""
        linked, considered = (_count_nodes(pairs + self._rules.accepted) for pairs in (links, candidates))
        shares = linked / (considered + 5)
        scarcity = 0 if self._is_exploring else np.log(np.clip(shares.max() / _SCARCE, 0.01, 1))
        return float(min(self._base + 2 * scarcity - 2 * np.log1p(-shares).sum(), _HIGHEST))


def _count_nodes(pairs: Pairs) -> Ints:
    return np.array([np.count_nonzero(np.bincount(end)) for end in (pairs.source, pairs.target)])
