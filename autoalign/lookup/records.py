"""The TF-IDF vectors of whole records: those of all the target's, and those of a record and its shortlist."""

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Floats, Ints, numbering
from autoalign.core.sparse import LETTERS, columns_in, rarity_at
from autoalign.entities.entities import Entities
from autoalign.evidence.records import Records, cells_of, tokenise


class IndexedRecords(Records):
    """It keeps its vocabularies, so that the tokens of other records can be looked up."""

    def __init__(self, source: Entities, target: Entities) -> None:
        self._vocabularies = numbering(), numbering()
        self._predicates = source.graph.predicates, target.graph.predicates
        super().__init__(source, target)

    def query(self, record: Entities) -> csr_array:
        """The record's tokens by their IDF, in the columns of `vectors`."""
        vocabularies = numbering(), numbering()
        _, (tokens,) = tokenise([cells_of(record)], vocabularies)
        columns = self._columns(vocabularies)[tokens.indices]
        columns, counts = np.unique(columns[columns >= 0].astype(np.int32), return_counts=True)
        entries = (counts * self._rarity[columns]).astype(np.float32), columns, np.array([0, len(columns)], np.int32)
        return csr_array(entries, shape=(1, len(self._rarity)))

    def rarity_of(self, vocabularies: tuple[dict[str, int], dict[str, int]]) -> Floats:
        return rarity_at(self._rarity, self._columns(vocabularies))

    def reliability_of(self, side: int, predicates: list[str], default: Floats) -> Floats:
        """For each of the predicates, and then for names."""
        learned = dict(zip([*self._predicates[side], ""], self._reliability[side].tolist(), strict=True))
        return np.array(list(map(learned.get, [*predicates, ""], default)))

    def _columns(self, vocabularies: tuple[dict[str, int], dict[str, int]]) -> Ints:
        words, wholes = self._vocabularies
        trigrams = len(words) + len(wholes) + np.arange(LETTERS**3)
        return np.concatenate(
            [columns_in(words, vocabularies[0]), columns_in(wholes, vocabularies[1], len(words)), trigrams]
        )

    def _prior_reliability(self, side: int) -> Floats:
        """With no source to go by, any column may be what a record has."""
        return super()._prior_reliability(side) if self._cells[0].nodes else self._reliability[side]

    def _tokenise(self) -> tuple[list[csr_array], list[csr_array]]:
        return tokenise(self._cells, self._vocabularies)


class ShortlistRecords(IndexedRecords):
    """Tokens have the IDF of the `whole`, and columns its reliabilities if it `has_learned` any."""

    def __init__(self, record: Entities, shortlist: Entities, whole: IndexedRecords, has_learned: bool) -> None:
        self._whole, self._has_learned = whole, has_learned
        super().__init__(record, shortlist)

    def _count_rarity(self, features: list[csr_array]) -> Floats:
        return self._whole.rarity_of(self._vocabularies)

    def _prior_reliability(self, side: int) -> Floats:
        default = super()._prior_reliability(side)
        return self._whole.reliability_of(side, self._predicates[side], default) if self._has_learned else default
