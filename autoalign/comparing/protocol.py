"""What every kind of evidence provides."""

from typing import Protocol

from autoalign.core.arrays import Floats, Ints
from autoalign.core.pairs import Beliefs, Pairs


class Evidence(Protocol):
    """Subclass it to inherit the methods that a simple kind of evidence does not need."""

    name: str
    weight: float = 4.0  # the log-odds between scores of 0 and 1; a negative weight counts against a link
    neutral: float = 0.0  # the score that counts neither for nor against a link
    structural: bool = False  # whether it rests on edges, and so says little about an entity with few
    spelled: bool = False  # whether it rests on spelling, and so cannot count against names in different scripts

    def score(self, pairs: Pairs) -> Floats:
        """How alike each pair is, from 0 to 1; NaN where there is nothing to compare. Threads call it at once."""

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        """Pairs among these nodes that are worth a look."""
        return Pairs()

    def update(self, beliefs: Beliefs) -> bool:
        """Learn from a round of matching, and say whether any score may have changed."""
        return False
