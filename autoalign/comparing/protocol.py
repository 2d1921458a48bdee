"""What every kind of evidence provides."""

from abc import ABC, abstractmethod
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
    # Whether a run refits the weight of what counts for a link, and of what counts against
    refitted: tuple[bool, bool] = (False, False)

    def score(self, pairs: Pairs) -> Floats:
        """How alike each pair is, from 0 to 1; NaN where there is nothing to compare. Threads call it at once."""

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        """Pairs among these nodes that are worth a look."""
        return Pairs()

    def update(self, beliefs: Beliefs) -> bool:
        """Learn from a round of matching, and say whether any score may have changed."""
        return False


class FittedEvidence(Evidence):
    """A kind whose weight is only a default."""

    refitted = (True, True)


class Family(ABC):
    """Kinds of evidence that are found as the run goes on, such as one for each pair of fields."""

    @abstractmethod
    def members(self, beliefs: Beliefs) -> list[Evidence]:
        """All that there are now. A member that stays is the same object as before."""
