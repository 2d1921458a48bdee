"""What a false link looks like in this data, found without labels.

A decoy is a linked entity that goes on looking for a partner. Whatever else it is offered is false, and shows what an
entity with no partner is offered. Linked entities lie where the graphs overlap, and so get more offers than the rest.
How many more shows in the offers that both get from the linked entities of the other graph, which are all false.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from autoalign.constants.amounts import A_FEW, ENOUGH, RARE
from autoalign.constants.scoring import CAUTION_IN_LOWERING_THE_CUT, GRAIN, INERTIA_OF_THE_CUT
from autoalign.constants.worth import STRONG
from autoalign.core.arrays import Floats, Ints, Mask, group_max, mask_of
from autoalign.core.pairs import Pairs
from autoalign.scoring.propagation import Further, Scores

_CUTS = np.arange(-STRONG, STRONG + GRAIN / 2, GRAIN)
_AT_ZERO = len(_CUTS) // 2


@dataclass(frozen=True, eq=False)
class Tally:
    """What each cut would give."""

    links: Floats
    false: Floats
    error: Floats  # of the number of false links between this cut and zero

    def best_cut(self) -> float:
        """The log-odds at which a link is as likely false as true. To lower the cut is a claim that needs proof."""
        false = self.false + CAUTION_IN_LOWERING_THE_CUT * self.error * (_CUTS < 0)
        true = self.links - false
        return float(_CUTS[np.argmax(true - false - INERTIA_OF_THE_CUT * _CUTS**2)])

    def false_above(self, cut: float) -> float:
        """Less what a single offer would show, as that may be a stray duplicate."""
        return float(np.interp(cut, _CUTS, self.false) - self.error[_AT_ZERO])


class Decoys:
    def __init__(
        self, pairs: Pairs, scores: Scores, further: Further, searched: tuple[Mask, Mask], counted: Mask
    ) -> None:
        """`searched` are the nodes that looked for candidates last. Only the `counted` pairs are offers."""
        self._scores, self._is_link = scores, scores.odds.is_link
        self._is_offer = counted & searched[0][pairs.source] & searched[1][pairs.target]
        self._source = _End(pairs.source, searched[0], further[0], scores.odds.for_source, self._is_link)
        self._target = _End(pairs.target, searched[1], further[1], scores.odds.for_target, self._is_link)
        self._both_ways = (self._source, self._target), (self._target, self._source)

    def false_examples(self) -> Floats:
        """For each pair, how far it is a decoy's best offer."""
        examples = np.zeros(len(self._is_link))
        for end, _ in self._both_ways:
            rows = np.flatnonzero(self._is_offer & ~self._is_link & end.is_taken)
            nodes, offer = end.nodes[rows], end.offers[rows]
            other_end_is_free = np.exp(np.minimum(offer - self._scores.log_odds[rows], 0))
            # Of several offers to one entity, only one could have become a link.
            share = (1 + np.exp(offer)) / (1 + np.bincount(nodes, np.exp(offer))[nodes])
            examples[rows] += (1 - self._scores.odds.probability[rows]) * other_end_is_free * share
        return examples

    def scale(self) -> float:
        """How many false links each of the false examples stands for."""
        return 1 / sum(1 / self._scales(own, other)[_AT_ZERO] for own, other in self._both_ways)

    def tally(self) -> Tally:
        log_odds = self._scores.log_odds
        is_open = self._is_link | ~(self._source.is_taken | self._target.is_taken)
        leads = {end: log_odds >= end.best(log_odds, is_open)[end.nodes] for end in (self._source, self._target)}
        would_win = is_open & leads[self._source] & leads[self._target]
        false, errors = [], []
        for own, other in self._both_ways:
            if not own.further:  # or what else a linked entity is offered may be true
                to_decoy = self._is_offer & ~self._is_link & own.is_taken & leads[other]
                won, scales = _count_above(own.best(log_odds, to_decoy)), self._scales(own, other)
                false.append(scales * won)
                errors.append(scales * np.sqrt(np.abs(won - won[_AT_ZERO]) + 1))
        return Tally(_count_above(log_odds[self._is_offer & would_win]), np.mean(false, 0), np.mean(errors, 0))

    def _scales(self, own: "_End", other: "_End") -> Floats:
        """How many unlinked entities get a false offer for each decoy that does. Few offers leave a head count."""
        best = own.best(self._scores.log_odds, self._is_offer & ~self._is_link & other.is_taken)
        decoys = own.is_decoy.sum() + 1
        head_count = own.is_unlinked.sum() / decoys
        to_unlinked = _count_above(best[own.is_unlinked]) + ENOUGH * head_count
        ratio = to_unlinked / (_count_above(best[own.is_decoy]) + ENOUGH)
        if other.further:  # the best of these offers have become further links, so the truth lies between the two
            ratio = np.sqrt(ratio * head_count)
        # However complete the links seem, some entities are taken to have no partner.
        return ratio + (A_FEW + RARE * self._is_link.sum()) / decoys


class _End:
    """The source's end of each pair, or the target's."""

    def __init__(self, nodes: Ints, searched: Mask, further: float, offers: Floats, is_link: Mask) -> None:
        self.nodes, self.further, self.offers, self._size = nodes, further, offers, len(searched)
        is_linked = mask_of(nodes[is_link], self._size)
        # For each node:
        self.is_decoy = searched & is_linked
        self.is_unlinked = searched & ~is_linked & mask_of(nodes, self._size)
        # For each pair:
        self.is_taken = is_linked[nodes]

    def best(self, log_odds: Floats, among: Mask) -> Floats:
        """Each node's highest log-odds among these pairs."""
        return group_max(self.nodes[among], log_odds[among], self._size, -np.inf)


def _count_above(offers: Floats) -> Floats:
    """For each cut. An offer near it counts in part, so that no single one decides."""
    values, counts = np.unique(offers[offers > 2 * _CUTS[0]].round(1), return_counts=True)
    return expit(2 * (values - _CUTS[:, None])) @ counts
