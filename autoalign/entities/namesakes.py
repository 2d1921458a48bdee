"""Who shares a name with whom, within each graph and across the two."""

from dataclasses import dataclass

import numpy as np

from autoalign.core.arrays import Ints, Mask, mask_of, number, numbering
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities


@dataclass(frozen=True, eq=False)
class Namesakes:
    name: tuple[Ints, Ints]  # a number for each node's best name; 0 for none
    bearers: tuple[Ints, Ints]  # how many nodes of each graph have each name

    def alike(self, pairs: Pairs) -> Mask:
        name = self.name[0][pairs.source]
        return (name == self.name[1][pairs.target]) & (name > 0)

    def others(self, pairs: Pairs) -> tuple[Ints, Ints]:
        """For pairs that are alike, how many more nodes of each graph have their name."""
        name = self.name[0][pairs.source]
        return self.bearers[0][name] - 1, self.bearers[1][name] - 1

    def without(self, links: Pairs) -> "Namesakes":
        """As if the ends of these links had no names."""
        left, right = (np.where(mask_of(end, len(of)), 0, of) for of, end in zip(self.name, links.ends, strict=True))
        return _counted(left, right, len(self.bearers[0]))

    def names_borne_by(self, sources: int, targets: int) -> int:
        return int(np.count_nonzero((self.bearers[0] == sources) & (self.bearers[1] == targets)))

    def names_repeated_in(self, side: int) -> int:
        """Those that one graph has several times, and the other once."""
        return int(np.count_nonzero((self.bearers[side] > 1) & (self.bearers[1 - side] == 1)))


def find_namesakes(source: Entities, target: Entities, with_qualifiers: bool) -> Namesakes:
    table = numbering()
    no_name = table[""]

    def names_of(side: Entities) -> Ints:
        spellings = side.names.folded if with_qualifiers else side.names.short
        return np.where(side.matchable, number(side.names.best_of(spellings), table), no_name)

    return _counted(names_of(source), names_of(target), len(table))


def _counted(left: Ints, right: Ints, names: int) -> Namesakes:
    of_source, of_target = (np.bincount(name[name > 0], minlength=names) for name in (left, right))
    return Namesakes((left, right), (of_source, of_target))
