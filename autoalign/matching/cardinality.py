"""Whether a graph holds duplicates, so that an entity of the other one may have several partners."""

import numpy as np

from autoalign.core.arrays import Floats, Ints, group_max, sums
from autoalign.core.pairs import Pairs
from autoalign.describing.namesakes import Namesakes
from autoalign.scoring.propagation import Odds

_LEAST_SHARE, _FEWEST = 0.04, 3  # with fewer, a tie is as likely one of namesakes
_MORE_THAN_A_NAME = 6.0  # log-odds
_AS_GOOD = 3.0  # within these log-odds of the best offer
_FAR_MORE = 4


def find_many_partners(pairs: Pairs, odds: Odds, namesakes: Namesakes) -> tuple[bool, bool]:
    """Whether source nodes have several partners, and whether target nodes have."""
    single = namesakes.names_borne_by(1, 1)
    repeated = namesakes.names_repeated_in(1), namesakes.names_repeated_in(0)
    # Namesakes turn up in both graphs, as often as each has entities of its own. Duplicates turn up in one.
    own = namesakes.names_borne_by(0, 1) + 1, namesakes.names_borne_by(1, 0) + 1
    found = []
    for side, (end, offer) in enumerate(zip(pairs.ends, (odds.for_source, odds.for_target), strict=True)):
        by_chance = (repeated[1 - side] + 1) * max(own[side] / own[1 - side], 1)
        names_repeat = repeated[side] > _FAR_MORE * by_chance and _are_many(repeated[side], single)
        found.append(names_repeat or _are_many(*_with_copies(end, offer)))
    return found[0], found[1]


def _with_copies(end: Ints, offer: Floats) -> tuple[int, int]:
    """How many nodes have several strong offers that are about as good as each other, and how many have any."""
    size = end.max(initial=0) + 1
    is_strong = (offer > _MORE_THAN_A_NAME) & (offer > group_max(end, offer, size)[end] - _AS_GOOD)
    strong = sums(end, is_strong, size)
    return int(np.count_nonzero(strong > 1)), int(np.count_nonzero(group_max(end, offer, size) > 0))


def _are_many(count: int, among: int) -> bool:
    return count >= max(_LEAST_SHARE * among, _FEWEST)
