"""Which pairs may be linked at all."""

from dataclasses import dataclass, field

import numpy as np

from autoalign.arrays import Mask, mask_of
from autoalign.evidence.protocol import Pairs


@dataclass(frozen=True, eq=False)
class Rules:
    """Each pair of masks has one for the source's nodes and one for the target's."""

    matchable: tuple[Mask, Mask]  # these take part, if only to pass evidence on
    linkable: tuple[Mask, Mask]  # these may be in a link
    reserved: tuple[Mask, Mask]  # these are matched only with each other
    one_to_one: bool = True
    accepted: Pairs = field(default_factory=Pairs)
    rejected: Pairs = field(default_factory=Pairs)

    def allow(self, pairs: Pairs) -> Mask:
        """Which of the pairs are open to question: the user has decided neither them nor their ends."""
        source, target = self.undecided(self.matchable)
        alike = self.reserved[0][pairs.source] == self.reserved[1][pairs.target]
        return source[pairs.source] & target[pairs.target] & alike & ~pairs.among(self.rejected)

    def undecided(self, nodes: tuple[Mask, Mask]) -> tuple[Mask, Mask]:
        taken = self.accepted.target if self.one_to_one else np.zeros(0, np.int64)
        return nodes[0] & ~mask_of(self.accepted.source, len(nodes[0])), nodes[1] & ~mask_of(taken, len(nodes[1]))

    def can_link(self, pairs: Pairs) -> Mask:
        return self.linkable[0][pairs.source] & self.linkable[1][pairs.target]
