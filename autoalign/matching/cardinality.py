"""Whether a graph holds duplicates, so that an entity of the other one may have several partners."""

import numpy as np

from autoalign.core.arrays import Floats, Ints, distinct, group_max, sums
from autoalign.core.pairs import Pairs
from autoalign.describing.namesakes import Namesakes
from autoalign.scoring.propagation import Odds

_LEAST_SHARE, _FEWEST = 0.04, 3  # with fewer, a tie is as likely one of namesakes
_MORE_THAN_A_NAME = 6.0  # log-odds
_AS_GOOD = 3.0  # within these log-odds of the best offer
_FAR_MORE = 4


def find_many_partners(pairs: Pairs, odds: Odds, namesakes: Namesakes) -> tuple[bool, bool]:
    """Whether source nodes have several partners, and whether target nodes have."""
    alike, found = namesakes.alike(pairs), []
    for side, (end, offer) in enumerate(zip(pairs.ends, (odds.for_source, odds.for_target), strict=True)):
        with_an_offer, is_strong = len(distinct(end[offer > 0])), offer > _MORE_THAN_A_NAME
        by_evidence = _are_many(_count_tied(end[is_strong], offer[is_strong]), with_an_offer)
        by_names = _are_many(_count_tied(end[alike], offer[alike]), namesakes.names_borne_by(1, 1))
        found.append(by_evidence or (by_names and _repeats_names(namesakes, 1 - side)))
    return found[0], found[1]


def _repeats_names(namesakes: Namesakes, side: int) -> bool:
    """Namesakes turn up in both graphs, as often as each has entities of its own. Duplicates turn up in one."""
    own = namesakes.names_borne_by(1, 0) + 1, namesakes.names_borne_by(0, 1) + 1
    by_chance = (namesakes.names_repeated_in(1 - side) + 1) * max(own[side] / own[1 - side], 1)
    return namesakes.names_repeated_in(side) > _FAR_MORE * by_chance


def _count_tied(end: Ints, offer: Floats) -> int:
    """How many nodes have several of these offers that are about as good as each other."""
    size = end.max(initial=0) + 1
    is_as_good = offer > group_max(end, offer, size, -np.inf)[end] - _AS_GOOD
    return int(np.count_nonzero(sums(end, is_as_good, size) > 1))


def _are_many(count: int, among: int) -> bool:
    return count >= max(_LEAST_SHARE * among, _FEWEST)
