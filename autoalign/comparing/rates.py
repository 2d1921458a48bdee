"""How often true links show each level of difference, going by the links so far."""

from autoalign.constants.amounts import COMMON, ENOUGH
from autoalign.constants.evidence import FADING_OF_A_BELIEF, GROSS_FOR_EACH_SLIGHT
from autoalign.core.arrays import Floats, Ints


def credible_counts(counts: Ints, slight: slice, gross: slice, least_gross: float) -> Floats:
    """Errors come in all sizes. Where links show gross differences and no slight ones, those links are namesakes.

    Where they show slight ones, there are gross ones still to be found: `least_gross` for each.
    """
    credible = counts.astype(float)
    slight_ones, gross_ones = counts[slight].sum(), counts[gross].sum()
    by_chance = COMMON * gross_ones  # namesakes too are sometimes close
    allowed = GROSS_FOR_EACH_SLIGHT * max(slight_ones - by_chance, 0)
    credible[gross] *= min(1, allowed / max(gross_ones, 1))
    credible[gross] += least_gross * slight_ones / len(credible[gross])
    return credible


def shares(counts: Floats, belief: Floats) -> Floats:
    """The share of each level, by the counts and by a belief that fades as they grow."""
    believed = counts + belief / (1 + (counts.sum() / ENOUGH) ** FADING_OF_A_BELIEF)
    return believed / believed.sum()
