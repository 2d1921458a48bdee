"""Evidence from whole records: how alike two are, and how far that stands out from their other candidates."""

import numpy as np

from autoalign.core.arrays import Floats, Ints, rank_within
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.core.parallel import even_blocks, in_threads
from autoalign.core.sparse import cosines, most_alike, rows_of
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import BuiltInEvidence
from autoalign.evidence.similarity import CANDIDATES, search_sparse

_NEIGHBOURS, _NEIGHBOURS_IN_ONE_INPUT = 7, 12  # the nearest may be true partners, and one input has more of those
_GAPS = 4  # between the last neighbours
_PRIOR_GAPS = 8  # a record's own gaps are few, so their mean is shrunk towards that of all records
_LEAST_GAP = 0.01
_HIGHEST_LEAD = 50
_MANY_RECORDS, _CLOSE = 25_000, 0.5  # a candidate among so many has this share of the best cosine


class Words(BuiltInEvidence):
    name, weight = "words", 2.6
    description = "The rare words and trigrams that two records share, in whichever column."
    spelled = True

    def __init__(self, materials: Materials) -> None:
        self._records = materials.records
        self._vectors = self._records.vectors
        self._is_one_input = materials.source is materials.target
        self._are_many = min(materials.source.size, materials.target.size) > _MANY_RECORDS
        self._leaves_search_to_lead = self._are_many and self._is_one_input and Lead.name not in materials.without

    def score(self, pairs: Pairs) -> Floats:
        return self._cosines(pairs) ** 2

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        return Pairs() if self._leaves_search_to_lead else search_sparse(*self._vectors, sources, targets)

    def update(self, posteriors: Posteriors) -> bool:
        before, self._vectors = self._vectors, self._records.vectors
        return self._vectors is not before

    def _cosines(self, pairs: Pairs) -> Floats:
        source, target = self._records.are_vague
        return np.where(source[pairs.source] | target[pairs.target], np.nan, cosines(*self._vectors, *pairs.ends))


class Lead(Words):
    """Each record of the smaller input looks up the larger. The cosines of false candidates have an exponential tail.

    The lead of a pair is its cosine less that of the last neighbour, in units of the tail's scale. In such a tail,
    k times the gap after the k-th neighbour estimates the scale, for every k (Rényi).
    """

    name, weight = "lead", 9.5
    description = "How far two records' likeness stands out from that of the next candidates."

    def __init__(self, materials: Materials) -> None:
        super().__init__(materials)
        self._nodes = [np.flatnonzero(side.matchable) for side in (materials.source, materials.target)]
        self._query_side = int(len(self._nodes[1]) < len(self._nodes[0]))
        self._population = materials.population
        self._measure_tails()

    def score(self, pairs: Pairs) -> Floats:
        cosine, queries = self._cosines(pairs), pairs.ends if self._is_one_input else [pairs.ends[self._query_side]]
        lead = np.max([(cosine - self._last[query]) / self._scale[query] for query in queries], axis=0)
        return (np.log1p(lead.clip(0, _HIGHEST_LEAD)) / np.log1p(_HIGHEST_LEAD)) ** 2

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        """Among many records a search goes by a few rare tokens. Its longer list, ranked by all, has more partners."""
        pairs = self._closest + self._closest.turned() if self._is_one_input else self._closest
        return pairs[np.isin(pairs.source, sources) & np.isin(pairs.target, targets)]

    def update(self, posteriors: Posteriors) -> bool:
        if changed := super().update(posteriors):
            self._measure_tails()
        return changed

    def _measure_tails(self) -> None:
        side = self._query_side
        count = _NEIGHBOURS_IN_ONE_INPUT if self._is_one_input else _NEIGHBOURS
        (queries, of_queries), (items, of_items) = ((self._nodes[at], self._vectors[at]) for at in (side, 1 - side))
        rows, columns = most_alike(rows_of(of_queries, queries), rows_of(of_items, items), count + self._is_one_input)
        query, item = queries[rows], items[columns]
        if self._is_one_input:
            query, item = query[query != item], item[query != item]
        parts = even_blocks(len(query), len(query) + 1) or [slice(0)]
        found = in_threads(lambda part: cosines(of_queries, of_items, query[part], item[part]), parts)
        cosine = np.nan_to_num(np.concatenate(found))
        nearest = np.zeros((of_queries.shape[0], count + 1), np.float32)
        rank = rank_within(query, cosine)
        nearest[query, rank] = cosine
        is_close = (rank < CANDIDATES) & (cosine >= _CLOSE * nearest[query, 0]) & self._are_many
        closest = Pairs(query[is_close].astype(np.int32), item[is_close].astype(np.int32))
        self._closest = closest.turned() if side else closest
        nearest = nearest[:, :count]
        gaps = (-np.diff(nearest) * np.arange(1, count))[:, -_GAPS:]
        usual = gaps[queries].mean() if len(queries) else 0.0
        self._scale = (gaps.sum(axis=1) + _PRIOR_GAPS * usual) / (gaps.shape[1] + _PRIOR_GAPS) + _LEAST_GAP
        self._scale += 1 / max(self._population, 1)  # a few records show no tail
        self._last = nearest[:, -1]
