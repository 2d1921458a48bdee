"""What the built-in kinds of evidence are made from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from scipy.sparse import csr_array

from autoalign.comparing.overlap import Overlap
from autoalign.comparing.stated_types import StatedTypes
from autoalign.comparing.words import word_features
from autoalign.core.dense import Encoder, Vectors
from autoalign.core.sparse import ngrams, tfidf
from autoalign.entities.entities import Entities
from autoalign.entities.hierarchy import Hierarchy, find_hierarchy
from autoalign.entities.namesakes import Namesakes, find_namesakes
from autoalign.entities.pictures import Pictures
from autoalign.entities.term_pairs import TermPair


@dataclass(eq=False)
class Materials:
    """What several kinds need is worked out once, when the first of them asks."""

    source: Entities
    target: Entities
    type_pairs: Sequence[TermPair]
    embedding: Callable[[], tuple[Vectors, Vectors]]  # it waits for the training
    encoder: Encoder | None
    pictures: tuple[Pictures, Pictures] | None

    @cached_property
    def overlap(self) -> Overlap:
        return Overlap(self.source, self.target)

    @cached_property
    def trigrams(self) -> tuple[csr_array, csr_array]:
        """A row for each name."""
        return tfidf(ngrams(self.source.names.folded), ngrams(self.target.names.folded))

    @cached_property
    def words(self) -> list[csr_array]:
        return word_features(self.source, self.target)

    @cached_property
    def namesakes(self) -> Namesakes:
        """By names without their qualifiers."""
        return find_namesakes(self.source, self.target, with_qualifiers=False)

    @cached_property
    def stated_types(self) -> StatedTypes:
        return StatedTypes(self.source, self.target, self.type_pairs)

    @cached_property
    def hierarchies(self) -> tuple[Hierarchy, Hierarchy]:
        return find_hierarchy(self.source), find_hierarchy(self.target)
