"""What every kind of evidence provides."""

from typing import TYPE_CHECKING, Protocol

from autoalign.core.arrays import Floats, Ints
from autoalign.core.pairs import Pairs, Posteriors

if TYPE_CHECKING:
    from autoalign.evidence.materials import Materials


class Evidence(Protocol):
    """A comparison of two entities. Its default match weight is `weight * (score - neutral)`, in log-odds.

    Subclass it to inherit the methods that a simple kind of evidence does not need.
    """

    name: str
    weight: float = 4.0  # the log-odds between scores of 0 and 1; a negative weight counts against a link
    neutral: float = 0.0  # the score that counts neither for nor against a link
    structural: bool = False  # whether it rests on edges, and so says little about an entity with few
    spelled: bool = False  # whether it rests on spelling, and so cannot count against names in different scripts
    refitted: bool = False  # whether the model fits a coefficient for it

    def score(self, pairs: Pairs) -> Floats:
        """How alike each pair is, from 0 to 1; NaN where there is nothing to compare. Threads call it at once."""

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        """Blocking: the pairs among these nodes that are worth scoring."""
        return Pairs()

    def update(self, posteriors: Posteriors) -> bool:
        """Learn from a round of matching, and say whether any score may have changed."""
        return False


class BuiltInEvidence(Evidence):
    """A kind that is made from the `Materials`, and that the report can describe."""

    description: str
    refitted = True

    def __init__(self, materials: "Materials") -> None:
        """Prepare to score."""

    @staticmethod
    def applies(materials: "Materials") -> bool:
        """Whether the inputs have anything for it to compare."""
        return True
