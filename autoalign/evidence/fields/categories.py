"""Evidence from categories that each input spells in its own way, such as "MI" and "Michigan", or by its own ids."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from autoalign.core.arrays import Floats, Ints, find, joint_keys, sums
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.entities.fields import Field
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import BuiltInEvidence

_HIGHEST_WEIGHT, _SHARE = 16.0, 0.4  # of the log-likelihood ratio that counts, as for other fields
_HOLDERS_OF_A_CATEGORY = 4  # on average, at least
_MOST_FIELDS, _LINKS = 8, 5000
# Two fields are paired if their mutual information is this high: in nats, and as a share of the entropy.
_LEAST_INFORMATION, _LEAST_EXPLAINED = 0.5, 0.5


class Categories(BuiltInEvidence):
    """Each field is paired with the one that it predicts best on the links.

    It counts only against a link, as most rivals are of the right category too.
    """

    name, weight, neutral = "categories", -_HIGHEST_WEIGHT * _SHARE, 0.0
    description = "Against: two categories, however spelled, that do not go together on other links."

    def __init__(self, materials: Materials) -> None:
        self._fields = materials.field_pairs
        self._categories: dict[Field, Ints | None] = {}
        self._tables: list[_ContingencyTable] = []

    @staticmethod
    def applies(materials: Materials) -> bool:
        return materials.source is not materials.target

    def score(self, pairs: Pairs) -> Floats:
        total = sum((table.log_ratios(pairs).clip(max=0) for table in self._tables), np.zeros(len(pairs)))
        return -total / _HIGHEST_WEIGHT

    def update(self, posteriors: Posteriors) -> bool:
        links, had_tables = posteriors.sample(_LINKS), bool(self._tables)
        source, target = map(self._categorical, self._fields.without_agreement)
        tables = [_ContingencyTable.of(one, other, links) for one in source for other in target]
        self._tables = []
        for table in sorted(tables, key=lambda table: -table.information):
            is_free = all(
                table.source is not taken.source and table.target is not taken.target for taken in self._tables
            )
            if is_free and table.information > max(_LEAST_INFORMATION, _LEAST_EXPLAINED * table.entropy):
                self._tables.append(table)
        return had_tables or bool(self._tables)

    def _categorical(self, fields: list[Field]) -> list[Ints]:
        for field in fields:
            if field not in self._categories:
                self._categories[field] = _categories(field)
        return [found for field in fields if (found := self._categories[field]) is not None][:_MOST_FIELDS]


def _categories(field: Field) -> Ints | None:
    """The number of each node's first value, or -1; None if the values seldom repeat."""
    values = field.numbers
    if field.form != "text" or _HOLDERS_OF_A_CATEGORY * (values.max() + 1) > len(values):
        return None
    return np.where(field.held, np.append(values, -1)[field.starts[:-1]], -1)


@dataclass(frozen=True, eq=False)
class _ContingencyTable:
    """How often each source category goes with each target category on the links."""

    source: Ints  # the category of each node
    target: Ints
    links: Posteriors  # in order of their keys
    cells: Ints
    counts: Floats
    totals: Floats  # of each source category
    chances: Floats  # the share of each target category

    @classmethod
    def of(cls, source: Ints, target: Ints, links: Posteriors) -> "_ContingencyTable":
        rows = np.flatnonzero((source[links.pairs.source] >= 0) & (target[links.pairs.target] >= 0))
        rows = rows[np.argsort(links.pairs.keys[rows])]
        pairs, probability = links.pairs[rows], links.probability[rows]
        left, right = source[pairs.source], target[pairs.target]
        cells, cell = np.unique(joint_keys(left, right), return_inverse=True)
        on_links = sums(right, probability, target.max() + 1) + 1
        counts, totals = sums(cell, probability, len(cells)), sums(left, probability, source.max() + 1)
        return cls(source, target, Posteriors(pairs, probability), cells, counts, totals, on_links / on_links.sum())

    @cached_property
    def information(self) -> float:
        return float(self.links.probability @ self.log_ratios(self.links.pairs) / (self.links.probability.sum() + 1))

    @property
    def entropy(self) -> float:
        return float(-self.chances @ np.log(self.chances))

    def log_ratios(self, pairs: Pairs) -> Floats:
        """log(P(target's | source's) / P(target's)). A link is left out of the counts that it is judged by."""
        left, right = self.source[pairs.source], self.target[pairs.target]
        own = np.append(self.links.probability, 0)[find(self.links.pairs.keys, pairs.keys)]
        together = np.append(self.counts, 0)[find(self.cells, joint_keys(left, right))] - own
        given_source = (together.clip(0) + self.chances[right]) / ((self.totals[left] - own).clip(0) + 1)
        return np.where((left >= 0) & (right >= 0), np.log(given_source / self.chances[right]), 0)
