"""How many equal names are mere coincidence. This can be told at any overlap, even none, where decoys fail.

Two different entities of one name, one in each graph, might as well have both been in the same graph. There they can
be counted.
"""

import numpy as np
from scipy.special import expit

from autoalign.constants.amounts import COMMON
from autoalign.constants.scoring import (
    GRAIN,
    HOMONYMS,
    RETURN_OF_A_RARE_NAME,
    SPREAD_OF_HIGHER_NAMES,
    SPREAD_OF_LOG_ODDS,
)
from autoalign.constants.worth import DECISIVE, SUPPORT
from autoalign.core.arrays import Floats, Ints, Mask, mask_of, mutual_best
from autoalign.core.pairs import Pairs
from autoalign.entities.namesakes import Namesakes


class Coincidence:
    """The log-odds to add to pairs with equal names, and to those whose names are equal but for a qualifier."""

    def __init__(self, whole: Namesakes, short: Namesakes, among_terms: bool) -> None:
        self._whole, self._short = whole, short
        self._among_terms = among_terms
        self._shifts = [0.0, 0.0]
        self._unseen: list[float] = []

    def log_odds(self, pairs: Pairs, many_partners: tuple[bool, bool]) -> Floats:
        log_odds, alike = np.zeros(len(pairs), np.float32), np.flatnonzero(self._short.alike(pairs))
        pairs = pairs[alike]
        of_whole, of_short = (_others(names, pairs, many_partners) for names in (self._whole, self._short))
        # "Paris" is far more likely to be "Paris" than "Paris, Texas" is.
        others = np.where(self._whole.alike(pairs), of_whole + COMMON * of_short, of_short)
        for members, shift in zip(self._groups(pairs), self._shifts, strict=True):
            log_odds[alike[members]] = shift - np.log1p(others[members] / RETURN_OF_A_RARE_NAME)
        return log_odds

    def corrections(self, pairs: Pairs) -> Floats:
        """The part of `log_odds` that takes back what the weights overstate."""
        return np.select(self._groups(pairs), np.minimum(self._shifts, 0), 0)

    def unseen(self, pairs: Pairs, otherwise: float) -> Floats:
        """For pairs with equal names, the share of their like that the count of coincidences may have missed."""
        return np.select(self._groups(pairs), self._unseen or [otherwise, otherwise], otherwise)

    def adjust(self, pairs: Pairs, log_odds: Floats, raised: Floats, many_partners: tuple[bool, bool]) -> None:
        """Shift each group until as many of its pairs seem false as chance explains.

        `log_odds` are final ones, and `raised` is what the fit has added to each. That much may be taken back freely.
        """
        if all(many_partners):
            return
        # Entities that are linked under other names, as between two languages, can be no one's false partner.
        renamed = pairs[(log_odds > 0) & ~self._short.alike(pairs)]
        whole, short = self._whole.without(renamed), self._short.without(renamed)
        of_whole, of_short = _expected(whole, many_partners), _expected(short, many_partners)
        if self._among_terms:  # a vocabulary that repeats a name mostly files one concept in two places
            of_whole, of_short = HOMONYMS, 2 * HOMONYMS
        of_whole = min(of_whole, whole.names_borne_by(1, 1))  # no more than there are such pairs
        self._unseen = []
        # Of the copies of one entity, the likeliest stands for all.
        rows = np.flatnonzero(short.alike(pairs) & (_others(short, pairs, many_partners) == 0))
        is_unique = mask_of(rows[mutual_best(*pairs[rows].ends, log_odds[rows])], len(pairs))
        has_no_copies = sum(short.others(pairs)) == 0
        for group, (members, expected) in enumerate(
            zip(self._groups(pairs), (of_whole, of_short - of_whole), strict=True)
        ):
            unshifted = log_odds[members & is_unique] - self._shifts[group]
            # The count is of names with no copies. Those with copies are taken to be coincidences as often.
            expected *= (len(unshifted) + 1) / (np.count_nonzero(members & has_no_copies & is_unique) + 1)
            at_stake = max(len(unshifted), int(np.count_nonzero(log_odds[members] > 0)))
            self._unseen.append((2 * np.sqrt(max(expected, 0)) + 1) / (at_stake + 1))
            by_fit = float(np.median(raised[members & is_unique]).clip(min=0)) if len(unshifted) else 0.0
            self._shifts[group] = _best_shift(unshifted, float(np.clip(expected, 0, len(unshifted))), by_fit)

    def _groups(self, pairs: Pairs) -> tuple[Mask, Mask]:
        are_alike = self._short.alike(pairs)
        are_equal = are_alike & self._whole.alike(pairs)
        return are_equal, are_alike & ~are_equal


def _others(names: Namesakes, pairs: Pairs, many_partners: tuple[bool, bool]) -> Ints:
    """In a graph with duplicates, others of the same name are most likely those, and do not count."""
    more_sources, more_targets = names.others(pairs)
    return more_sources * (not many_partners[1]) + more_targets * (not many_partners[0])


def _expected(names: Namesakes, many_partners: tuple[bool, bool]) -> float:
    """How many names two different entities have, one in each graph, and no third has."""
    odds_of_source = (names.names_borne_by(1, 0) + 1) / (names.names_borne_by(0, 1) + 1)
    by_source = 2 * (names.names_borne_by(2, 0) + 0.5) / odds_of_source
    by_target = 2 * (names.names_borne_by(0, 2) + 0.5) * odds_of_source
    if any(many_partners):
        return by_source if many_partners[0] else by_target
    return float(np.sqrt(by_source * by_target)) - 1


def _best_shift(log_odds: Floats, expected: float, by_fit: float) -> float:
    # Any lower, and duplicates that pass for namesakes would outweigh every field.
    shifts = np.arange(-SUPPORT - by_fit, DECISIVE, GRAIN)
    values, counts = np.unique(log_odds.round(1), return_counts=True)
    seeming_false = expit(-values - shifts[:, None]) @ counts
    variance = 2 * (expected + 2) + (COMMON * expected) ** 2  # two counts, and an estimate good to a tenth
    departure = shifts / np.where(shifts < 0, SPREAD_OF_LOG_ODDS + by_fit, SPREAD_OF_HIGHER_NAMES)
    return float(shifts[np.argmin((seeming_false - expected) ** 2 / variance + departure**2)])
