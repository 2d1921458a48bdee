"""What the built-in kinds of evidence are made from."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Floats, Ints, fingerprints
from autoalign.core.cosines import cosines
from autoalign.core.dense import Encoder, Vectors
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.core.sides import on_each
from autoalign.core.sparse import ngrams, rarity, tfidf
from autoalign.entities.codes import Codes, find_codes
from autoalign.entities.entities import Entities
from autoalign.entities.hierarchy import Hierarchy, find_hierarchy
from autoalign.entities.names import Names
from autoalign.entities.pictures import Pictures
from autoalign.entities.term_pairs import TermPair
from autoalign.evidence.fields.pairing import FieldPairs
from autoalign.evidence.names.differences import NameDifferences
from autoalign.evidence.nearest_records import NearestRecords
from autoalign.evidence.records import Records
from autoalign.evidence.similarity import best_pair
from autoalign.evidence.structure.overlap import Overlap

Features = Callable[[Names], csr_array]  # a row for each name
Bags = Callable[[Names, dict[str, int]], csr_array]  # a row for each name, in the columns of a growing vocabulary


@dataclass(eq=False)
class Materials:
    """What several kinds need is worked out once. Only `update` changes it; the kinds just read it."""

    source: Entities
    target: Entities
    type_pairs: Sequence[TermPair]
    embedding: Callable[[], tuple[Vectors, Vectors]]  # it waits for the training
    encoder: Encoder | None
    pictures: Sequence[Pictures]  # the source's and the target's, or none
    without: Collection[str] = ()
    _spelled_alike: WeakKeyDictionary[Pairs, Floats] = field(default_factory=WeakKeyDictionary, init=False)

    def update(self, posteriors: Posteriors) -> None:
        if self.records.update(posteriors):
            vars(self).pop("nearest_records", None)
        self.field_pairs.update(posteriors)
        if self.has_open_facts:
            self.overlap.update(posteriors, self.field_pairs.predicates)

    @property
    def names(self) -> tuple[Names, Names]:
        return self.source.names, self.target.names

    @cached_property
    def population(self) -> int:
        """How many nodes of the larger input are compared."""
        return max(int(side.matchable.sum()) for side in (self.source, self.target))

    @property
    def has_edges(self) -> bool:
        return bool(self.source.degrees.any() or self.target.degrees.any())

    @cached_property
    def has_open_facts(self) -> bool:
        """Whether any fact may be left that is neither a name nor in a paired field. In one table, seldom is."""
        graph = self.source.graph
        if self.source is not self.target or len(graph.edges):
            return True
        in_fields = (graph.predicates[at] for at in self.field_pairs.predicates[0])
        return not graph.using(graph.attributes, [*self.source.names.origins, *in_fields]).all()

    def find_codes(self) -> tuple[Codes, Codes]:
        return find_codes(self.source, self.target)

    def name_vectors(self, features: Features) -> tuple[csr_array, csr_array]:
        """TF-IDF vectors, of features that have the same columns in any input."""
        return tfidf(*on_each(features, self.names))

    def name_bags(self, tokens: Bags, vocabulary: dict[str, int]) -> tuple[list[csr_array], Floats]:
        """The tokens of each side's names, and their IDF."""
        found = on_each(lambda names: tokens(names, vocabulary), self.names)
        found[0].resize(found[0].shape[0], len(vocabulary))  # the target has added columns
        return found, rarity(*found)

    @cached_property
    def records(self) -> Records:
        return Records(self.source, self.target)

    @cached_property
    def nearest_records(self) -> NearestRecords:
        nodes = [np.flatnonzero(side.matchable) for side in (self.source, self.target)]
        return NearestRecords(self.records.vectors, nodes, self.source is self.target)

    @cached_property
    def field_pairs(self) -> FieldPairs:
        return FieldPairs(self.source, self.target, enabled="fields" not in self.without)

    @cached_property
    def overlap(self) -> Overlap:
        overlap = Overlap(self.source, self.target)
        overlap.update(Posteriors(), self.field_pairs.predicates)
        return overlap

    @cached_property
    def trigrams(self) -> tuple[csr_array, csr_array]:
        """A row for each name."""
        return self.name_vectors(name_trigrams)

    def spelled_alike(self, pairs: Pairs) -> Floats:
        """The cosine of the `trigrams` of each pair's closest names. Several kinds ask for the same pairs."""
        if pairs not in self._spelled_alike:
            source, target = self.names
            compare = partial(cosines, *self.trigrams)
            self._spelled_alike[pairs] = best_pair(source.starts, target.starts, pairs, compare)
        return self._spelled_alike[pairs]

    @cached_property
    def spellings(self) -> list[Ints]:
        """For each node, a number that is equal where best names are; -1 if it has none or is not compared."""
        prints = on_each(lambda names: fingerprints(names.best_of(names.folded)), self.names)
        numbers = np.split(np.unique(np.concatenate(prints), return_inverse=True)[1], [self.source.size])
        return [
            np.where((side.names.counts > 0) & side.matchable, of_side, -1)
            for side, of_side in zip((self.source, self.target), numbers, strict=True)
        ]

    @cached_property
    def differences(self) -> NameDifferences:
        return NameDifferences(*self.names)

    @cached_property
    def hierarchies(self) -> tuple[Hierarchy, Hierarchy]:
        return find_hierarchy(self.source), find_hierarchy(self.target)


def name_trigrams(names: Names) -> csr_array:
    return ngrams(names.folded)
