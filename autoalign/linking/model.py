"""The model. A pair's log-odds, before its rivals are weighed, are

    prior + the sum, over the kinds of evidence, of coefficient × default match weight.

A kind has one coefficient for where it counts in favour of a link, and one for where it counts against.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from autoalign.core.arrays import Floats, Ints
from autoalign.entities.entities import Entities
from autoalign.entities.names import in_other_tongues
from autoalign.linking.comparisons import Comparisons
from autoalign.linking.duplicates import Rates

_STRUCTURE_AMONG_TERMS = 0.5  # classes with the same neighbours are siblings more often than they are the same
_STRUCTURE_ACROSS_LANGUAGES = 1.7  # no spelling repeats it there
_EDGES_OF_FULL_WEIGHT = 3  # for --adaptive-weights


@dataclass(frozen=True, eq=False)
class DefaultWeights:
    """The default match weights of some pairs: a row for each kind of evidence, and a column for each pair."""

    names: list[str]
    refitted: list[bool]
    values: Floats

    def __getitem__(self, pairs: Ints) -> "DefaultWeights":
        return replace(self, values=self.values[:, pairs])

    @classmethod
    def of(
        cls, compared: Comparisons, source: Entities, target: Entities, adaptive: bool, rows: slice = slice(None)
    ) -> "DefaultWeights":
        pairs = compared.pairs[rows]
        # Across scripts and languages, a like spelling counts for a link, but an unlike one says nothing.
        are_foreign = in_other_tongues(source.names, target.names, *pairs.ends)
        of_structure = np.where(source.is_term[pairs.source] & target.is_term[pairs.target], _STRUCTURE_AMONG_TERMS, 1)
        of_structure = np.where(are_foreign, _STRUCTURE_ACROSS_LANGUAGES, 1) * of_structure
        of_others = np.ones(len(pairs))
        if adaptive:
            edges = np.minimum(source.degrees[pairs.source], target.degrees[pairs.target]).clip(min=1)
            shift = (1 / (1 + edges) - 1 / (1 + _EDGES_OF_FULL_WEIGHT)) / 2
            of_structure, of_others = of_structure * (1 - shift), 1 + shift
        of_structure, of_others = of_structure.astype(np.float32), of_others.astype(np.float32)
        values = np.empty((len(compared.evidence), len(pairs)), np.float32)
        for row, kind in zip(values, compared.evidence, strict=True):
            row[:] = compared.scores[kind.name][rows]
            row -= np.float16(kind.neutral)
            row *= kind.weight
            np.copyto(row, 0, where=np.isnan(row))
            if kind.spelled:
                np.maximum(row, 0, out=row, where=are_foreign)
            row *= of_structure if kind.structural else of_others
        return cls(list(compared.scores), [kind.refitted for kind in compared.evidence], values)


@dataclass(frozen=True)
class Model:
    """Plain numbers, so that a fitted model can be saved and applied to other pairs."""

    prior: float
    duplicate_rates: Rates = (0.0, 0.0)
    coefficients: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # 1 for a kind that is not listed

    def coefficients_of(self, name: str) -> tuple[float, float]:
        return self.coefficients.get(name, (1.0, 1.0))

    def match_weights(self, defaults: DefaultWeights) -> dict[str, Floats]:
        weights = {}
        for name, row in zip(defaults.names, defaults.values, strict=True):
            in_favour, against = self.coefficients_of(name)
            weights[name] = row * np.where(row > 0, np.float32(in_favour), np.float32(against))
        return weights

    def total_weights(self, defaults: DefaultWeights) -> Floats:
        in_favour, against = np.array(list(map(self.coefficients_of, defaults.names)), np.float32).reshape(-1, 2).T
        total: Floats = in_favour @ np.maximum(defaults.values, 0) + against @ np.minimum(defaults.values, 0)
        return total
