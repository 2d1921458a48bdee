"""The match weights of a fitted model, as a result keeps them."""

from dataclasses import dataclass

FIELD_PREFIX = "field "  # begins the name of the comparison of two paired fields


@dataclass(frozen=True)
class MatchWeights:
    """The natural log-odds that each level of one comparison adds to a pair: log(m / u), as in Fellegi and Sunter."""

    name: str
    levels: tuple[str, ...]
    weights: tuple[float, ...]
