"""The TF-IDF vectors of whole records: those of all the target's, and those of a record and its shortlist."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Floats, Ints, distinct, excerpt_of, numbering, row_numbers, starts_of
from autoalign.core.sparse import LETTERS, columns_in, normalise, rarity_at
from autoalign.entities.entities import Entities
from autoalign.evidence.records import Records, Vocabularies, cells_of, mean_information, prior_reliability, tokenise


@dataclass(frozen=True, eq=False)
class RecordVector:
    """A record in the columns of the target's vectors. Tokens that the target lacks only make it shorter."""

    row: csr_array
    information: float  # the total IDF of its words
    reliability_of_target: Floats  # of each column, for a record like this


class IndexedRecords(Records):
    """It keeps its vocabularies, so that the tokens of other records can be looked up."""

    def __init__(self, source: Entities, target: Entities) -> None:
        self._vocabularies = numbering(), numbering()
        self._source_predicates = source.graph.predicates
        super().__init__(source, target)
        cells = self._cells[1]
        self._cells_by_node, self._starts = np.argsort(cells.node, kind="stable"), starts_of(cells.node, cells.nodes)
        self._of_target = mean_information(cells, self._tokens[1], self._rarity)

    def vector_of(self, record: Entities, is_like_the_source: bool) -> RecordVector:
        """Columns have the reliabilities that were learned on the source's links, if the record is like those."""
        cells, vocabularies = cells_of(record), (numbering(), numbering())
        (words,), (tokens,) = tokenise([cells], vocabularies)
        columns = self._columns(vocabularies)
        rarities = rarity_at(self._rarity, columns)
        own = mean_information(cells, tokens, rarities)
        reliability = prior_reliability(cells.columns, own, self._of_target)
        of_target = prior_reliability(self._cells[1].columns, self._of_target, own)
        if is_like_the_source:
            learned = dict(zip([*self._source_predicates, ""], self._reliability[0].tolist(), strict=True))
            reliability = np.array(list(map(learned.get, [*record.graph.predicates, ""], reliability)))
            of_target = self._reliability[1]
        vector = _summed(tokens[cells.text], reliability[cells.column], np.array([0, len(cells.text)]), rarities)
        is_known = columns[vector.indices] >= 0
        information = float((words @ rarities[: words.shape[1]])[cells.text].sum())
        entries = vector.data[is_known], columns[vector.indices[is_known]], [0, is_known.sum()]
        return RecordVector(csr_array(entries, shape=(1, len(self._rarity))), information, of_target)

    def target_vectors(self, nodes: Ints, reliability: Floats) -> csr_array:
        starts, at = excerpt_of(self._starts, nodes)
        cells, at = self._cells[1], self._cells_by_node[at]
        return _summed(self._tokens[1][cells.text[at]], reliability[cells.column[at]], starts, self._rarity)

    def _columns(self, vocabularies: Vocabularies) -> Ints:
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


class ShortlistRecords(Records):
    """A record and some of the target's `nodes`. Only the columns that they use are kept."""

    def __init__(self, record: RecordVector, whole: IndexedRecords, nodes: Ints) -> None:
        target = whole.target_vectors(nodes, record.reliability_of_target)
        used = distinct(np.append(record.row.indices, target.indices))
        self.vectors = _in_columns(record.row, used), _in_columns(target, used)
        self.are_vague = [np.zeros(1, bool), whole.are_vague[1][nodes]]
        self._information = record.information

    def information(self, side: int) -> Floats:
        return np.array([self._information])


def _in_columns(matrix: csr_array, used: Ints) -> csr_array:
    entries = matrix.data, np.searchsorted(used, matrix.indices).astype(np.int32), matrix.indptr.astype(np.int32)
    return csr_array(entries, shape=(matrix.shape[0], len(used)))


def _summed(of_cells: csr_array, weights: Floats, starts: Ints, rarities: Floats) -> csr_array:
    """A unit vector for each node, whose cells are the rows `starts[n]:starts[n + 1]`."""
    entries = weights[row_numbers(of_cells)].astype(np.float32), of_cells.indices, of_cells.indptr[starts]
    features = csr_array(entries, shape=(len(starts) - 1, of_cells.shape[1]))
    features.sum_duplicates()
    return normalise(features, weights=rarities)
