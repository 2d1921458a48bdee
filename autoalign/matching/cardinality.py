"""Whether a graph holds duplicates, so that an entity of the other one may have several partners."""

import numpy as np

from autoalign.constants.amounts import A_FEW
from autoalign.constants.scoring import LEAST_SHARE_WITH_COPIES, OVERSTATEMENT
from autoalign.constants.worth import LIKENESS, STRONG
from autoalign.core.arrays import Floats, Ints, distinct, group_max, sums
from autoalign.core.pairs import Pairs
from autoalign.entities.namesakes import Namesakes
from autoalign.scoring.propagation import Further, Odds


def find_further_partners(pairs: Pairs, odds: Odds, namesakes: Namesakes) -> Further:
    """For source nodes and for target nodes: the odds of a further partner, from how common copies are."""
    alike, found = namesakes.alike(pairs), []
    for side, (end, offer) in enumerate(zip(pairs.ends, (odds.for_source, odds.for_target), strict=True)):
        is_strong = offer > STRONG  # more than a name gives
        share = _share_of_copies(end[is_strong], offer[is_strong], len(distinct(end[offer > 0])))
        if _repeats_names(namesakes, 1 - side):
            share = max(share, _share_of_copies(end[alike], offer[alike], namesakes.names_borne_by(1, 1)))
        found.append(min(share, 1) ** OVERSTATEMENT)
    return found[0], found[1]


def _repeats_names(namesakes: Namesakes, side: int) -> bool:
    """Namesakes turn up in both graphs, as often as each has entities of its own. Duplicates turn up in one."""
    own = namesakes.names_borne_by(1, 0) + 1, namesakes.names_borne_by(0, 1) + 1
    by_chance = (namesakes.names_repeated_in(1 - side) + 1) * max(own[side] / own[1 - side], 1)
    return namesakes.names_repeated_in(side) > A_FEW * by_chance


def _share_of_copies(end: Ints, offer: Floats, with_a_partner: int) -> float:
    """Copies for each node with a partner. A copy is an offer about as good as the best one to the same node."""
    size = end.max(initial=0) + 1
    is_as_good = offer > group_max(end, offer, size, -np.inf)[end] - LIKENESS
    copies = (sums(end, is_as_good, size) - 1).clip(min=0)
    if np.count_nonzero(copies) < max(LEAST_SHARE_WITH_COPIES * with_a_partner, A_FEW):
        return 0.0
    return float(copies.sum() / max(with_a_partner, 1))
