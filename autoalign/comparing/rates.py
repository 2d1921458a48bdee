"""How often true links show each level of difference, going by the links so far."""

from autoalign.core.arrays import Floats, Ints

_GROSS_FOR_EACH_SLIGHT = 3
_SLIGHT_BY_CHANCE = 0.15  # for each gross difference: namesakes too are sometimes close
_LINKS_THAT_HALVE_A_BELIEF = 12


def credible_counts(counts: Ints, slight: slice, gross: slice, least_gross: float) -> Floats:
    """Errors come in all sizes. Where links show gross differences and no slight ones, those links are namesakes.

    Where they show slight ones, there are gross ones still to be found: `least_gross` for each.
    """
    credible = counts.astype(float)
    slight_ones, gross_ones = counts[slight].sum(), counts[gross].sum()
    allowed = _GROSS_FOR_EACH_SLIGHT * max(slight_ones - _SLIGHT_BY_CHANCE * gross_ones, 0)
    credible[gross] *= min(1, allowed / max(gross_ones, 1))
    credible[gross] += least_gross * slight_ones / len(credible[gross])
    return credible


def shares(counts: Floats, belief: Floats) -> Floats:
    """The belief fades as links come in: data that has shown no such error so far may well have none."""
    believed = counts + belief / (1 + (counts.sum() / _LINKS_THAT_HALVE_A_BELIEF) ** 3)
    return believed / believed.sum()
