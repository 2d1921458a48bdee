"""What a false link looks like in this data, found without labels.

A decoy is a linked entity that goes on looking for a partner. Whatever else it is offered is false, and is what an
entity with no partner is offered.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from autoalign.core.arrays import Floats, Ints, Mask, group_max, mask_of, sums
from autoalign.core.pairs import Pairs
from autoalign.scoring.constants import FEWEST_ALONE, INERTIA_OF_THE_CUT, LEAST_SHARE_ALONE
from autoalign.scoring.propagation import Odds

_NO_OFFER = -40.0
_BANDS = np.array([(0.3, 0.7), (0.5, 0.85), (0.7, 0.95), (0.85, 1.0)])  # of the decoys' offers, as quantiles
_CLEAR_LEAD = 0.6  # of all an entity's offers; with less, it is left unlinked for a tie
_FEWEST_FOR_A_BOUND = 150  # fewer decoys may all be false links, and unlike other entities
_STRAY = 3  # nodes added to each sort, so that a rare one weighs no more than it can show
_ALLOWED_ERROR = 0.7  # standard errors, on each of the two sides
_CUTS = np.arange(-6, 6.01, 0.25)


@dataclass(frozen=True, eq=False)
class Offers:
    """What the entities of one graph are offered, as log-odds."""

    winning: Floats  # each entity's best offer, if that has a clear lead
    to_decoys: Floats  # the same for each decoy, leaving out its partner
    false: Floats  # for each pair, how far it is a decoy's best offer
    alone: float  # how many entities have no partner
    is_decoy: Mask
    is_unlinked: Mask

    def gain(self, sorts: Ints) -> Floats:
        """For each cut, the true offers above it less the false ones."""
        to_decoys = _count_above(self.to_decoys, self._likeness(sorts))
        # To lower the cut is a claim that needs proof: allow for the error in the count of what it lets in.
        let_in = to_decoys - to_decoys[_CUTS == 0]
        error = _ALLOWED_ERROR * np.sqrt(let_in.clip(min=0) + 1) * (_CUTS < 0)
        false = (to_decoys + error) * self.alone / (len(self.to_decoys) + 1)
        true = _count_above(self.winning, np.ones(len(self.winning))) - false
        return true - false

    def _likeness(self, sorts: Ints) -> Floats:
        """For each decoy, how much commoner its sort is among the unlinked than among the decoys. The mean is 1."""
        unlinked, decoys = (sums(sorts, members, 0) + _STRAY for members in (self.is_unlinked, self.is_decoy))
        ratio = (unlinked / decoys)[sorts[self.is_decoy]]
        return ratio / ratio.mean() if len(ratio) else ratio


@dataclass(frozen=True, eq=False)
class Decoys:
    sides: list[Offers]

    @property
    def false(self) -> Floats:
        return self.sides[0].false + self.sides[1].false

    @property
    def scale(self) -> float:
        """How many false offers to entities with no partner each offer to a decoy stands for."""
        return 1 / sum((len(side.to_decoys) + 1) / side.alone for side in self.sides)

    def best_cut(self, sorts: list[Ints]) -> float:
        """The log-odds at which a link is as likely false as true. With little to go on, it stays near zero.

        Each decoy stands for the unlinked nodes of its own sort. `sorts` gives that of each node of each graph.
        """
        gain = sum(side.gain(of_side) for side, of_side in zip(self.sides, sorts, strict=True))
        return float(_CUTS[np.argmax(gain / 2 - INERTIA_OF_THE_CUT * _CUTS**2)])  # a link is an offer to both ends


def watch_decoys(pairs: Pairs, log_odds: Floats, odds: Odds, searched: tuple[Mask, Mask], counted: Mask) -> Decoys:
    """`searched` are the nodes that looked for candidates last. Only the `counted` pairs are offers."""
    offered = counted & searched[0][pairs.source] & searched[1][pairs.target]
    sides = zip(pairs.ends, (odds.for_source, odds.for_target), searched, strict=True)
    return Decoys([_offers(end, offer, log_odds, odds.probability, among, offered) for end, offer, among in sides])


def _offers(end: Ints, offer: Floats, log_odds: Floats, probability: Floats, searched: Mask, offered: Mask) -> Offers:
    size, is_link = len(searched), probability > 0.5
    is_decoy = searched & mask_of(end[is_link], size)
    is_unlinked = searched & mask_of(end, size) & ~is_decoy
    is_other = offered & ~is_link
    is_own = offered & (is_link | ~is_decoy[end])
    best, total = _best_and_total(end[is_own], offer[is_own], size)
    best_other, total_other = _best_and_total(end[is_other], offer[is_other], size)

    alone = min(is_unlinked.sum(), _most_alone(best, best_other[is_decoy]))
    other_end_is_free = np.exp(np.minimum(offer - log_odds, 0))
    # Of several offers to one entity, only one could have become a link.
    share = (1 + np.exp(offer)) / (1 + total_other[end])
    return Offers(
        winning=_winning(best, total)[searched],
        to_decoys=_winning(best_other, total_other)[is_decoy],
        false=np.where(is_other & is_decoy[end], (1 - probability) * other_end_is_free * share, 0),
        alone=alone + FEWEST_ALONE + LEAST_SHARE_ALONE * is_link.sum(),
        is_decoy=is_decoy,
        is_unlinked=is_unlinked,
    )


def _best_and_total(end: Ints, offer: Floats, size: int) -> tuple[Floats, Floats]:
    return group_max(end, offer, size, _NO_OFFER), sums(end, np.exp(offer), size)


def _winning(best: Floats, total: Floats) -> Floats:
    return np.where(np.exp(best) > _CLEAR_LEAD * total, best, _NO_OFFER)


def _most_alone(real: Floats, to_decoys: Floats) -> float:
    """No range of log-odds holds more false offers than offers, which bounds the number of entities with no partner."""
    if len(to_decoys) < _FEWEST_FOR_A_BOUND:
        return np.inf
    bands = np.quantile(to_decoys, _BANDS).clip(min=_NO_OFFER)
    of_all, of_decoys = (np.diff(np.searchsorted(np.sort(offers), bands, "right")) for offers in (real, to_decoys))
    # Each count errs by its square root, and a bound must hold all the same.
    return float(((of_all + np.sqrt(of_all) + 1) / (of_decoys - np.sqrt(of_decoys)).clip(1e-9)).min() * len(to_decoys))


def _count_above(offers: Floats, weights: Floats) -> Floats:
    """For each cut. An offer near it counts in part, so that no single one decides."""
    values, value_of = np.unique(offers.round(1), return_inverse=True)
    return expit(2 * (values - _CUTS[:, None])) @ sums(value_of, weights, len(values))
