"""Evidence from whole records: how alike two are, and how far that stands out from their other candidates."""

import numpy as np

from autoalign.core.arrays import Floats, Ints, starts_of
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.evidence.fields.conjunctions import sharing_two_values
from autoalign.evidence.materials import Materials
from autoalign.evidence.names.differences import Difference
from autoalign.evidence.protocol import BuiltInEvidence
from autoalign.evidence.similarity import search_sparse

_GAPS = 4  # between the last neighbours
_PRIOR_GAPS = 8  # a record's own gaps are few, so their mean is shrunk towards that of all records
_LEAST_GAP = 0.01
_COSINE_OF_A_NAT = 1.5  # of coincidence, for a record that holds one nat of information
_HIGHEST_LEAD = 50
_MANY_RECORDS, _CLOSE = 25_000, 0.6  # a candidate among so many has this share of the best cosine


class Words(BuiltInEvidence):
    name, weight = "words", 2.6
    description = "The rare words and trigrams that two records share, in whichever column."
    spelled = True

    def __init__(self, materials: Materials) -> None:
        self._materials, self._nearest = materials, materials.nearest_records
        self._are_vague = materials.records.are_vague
        self._is_one_input = materials.source is materials.target
        self._are_many = min(materials.source.size, materials.target.size) > _MANY_RECORDS
        self._leaves_search_to_lead = self._is_one_input and Lead.name not in materials.without

    def score(self, pairs: Pairs) -> Floats:
        return self._cosines(pairs) ** 2

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        found = Pairs() if self._leaves_search_to_lead else search_sparse(*self._nearest.vectors, sources, targets)
        if not self._are_many:
            return found
        fields = [field.fields for field in self._materials.field_pairs.evidence]
        return found + sharing_two_values(fields, sources, targets, self._is_one_input)

    def update(self, posteriors: Posteriors) -> bool:
        before, self._nearest = self._nearest, self._materials.nearest_records
        return self._nearest is not before

    def _cosines(self, pairs: Pairs) -> Floats:
        source, target = self._are_vague
        return np.where(source[pairs.source] | target[pairs.target], np.nan, self._nearest.cosines(pairs))


class Lead(Words):
    """Each record of the smaller input looks up the larger. The cosines of false candidates have an exponential tail.

    The lead of a pair is its cosine less that of the last neighbour, in units of the tail's scale. In such a tail,
    k times the gap after the k-th neighbour estimates the scale, for every k (Rényi).

    A short record has a heavier tail than its neighbours may show: one word shared by chance is much of its cosine.
    So where each name has words that the other lacks, or nothing has a name, the scale is at least the inverse of the
    record's information.
    """

    name, weight = "lead", 9.5
    description = "How far two records' likeness stands out from that of the next candidates."

    def __init__(self, materials: Materials) -> None:
        super().__init__(materials)
        self._differences = materials.differences
        self._are_nameless = not any(names.text for names in materials.names)
        self._measure_tails()

    def score(self, pairs: Pairs) -> Floats:
        cosine = self._cosines(pairs)
        queries = pairs.ends if self._is_one_input else [pairs.ends[self._nearest.query_side]]
        may_be_chance = (self._differences.mildest(pairs) >= Difference.WORDS) | self._are_nameless
        may_be_chance &= ~self._materials.source.is_term[pairs.source]  # terms are often paraphrased
        scales = (np.maximum(self._scale[query], self._least_scale[query] * may_be_chance) for query in queries)
        lead = np.max([(cosine - self._last[query]) / scale for query, scale in zip(queries, scales, strict=True)], 0)
        return (np.log1p(lead.clip(0, _HIGHEST_LEAD)) / np.log1p(_HIGHEST_LEAD)) ** 2

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        """Among many records a search goes by a few rare tokens. Its longer list, ranked by all, has more partners."""
        return self._closest[np.isin(self._closest.source, sources) & np.isin(self._closest.target, targets)]

    def update(self, posteriors: Posteriors) -> bool:
        if changed := super().update(posteriors):
            self._measure_tails()
        return changed

    def _measure_tails(self) -> None:
        found = self._nearest
        query, cosine, count = found.pairs.ends[found.query_side], np.nan_to_num(found.of_pairs), found.count
        nearest = np.zeros((found.vectors[found.query_side].shape[0], count + 1), np.float32)
        place = np.arange(len(query)) - starts_of(query, len(nearest))[query]
        nearest[query, place] = cosine
        nearest = -np.sort(-nearest)
        is_close = cosine >= _CLOSE * nearest[query, 0]
        self._closest = found.pairs[is_close & (self._are_many or self._is_one_input)]
        nearest = nearest[:, :count]
        gaps = (-np.diff(nearest) * np.arange(1, count))[:, -_GAPS:]
        usual = gaps[found.queries].mean() if len(found.queries) else 0.0
        self._scale = (gaps.sum(axis=1) + _PRIOR_GAPS * usual) / (gaps.shape[1] + _PRIOR_GAPS) + _LEAST_GAP
        self._scale += 1 / max(self._materials.population, 1)  # a few records show no tail
        information = self._materials.records.information(found.query_side)
        self._least_scale = _COSINE_OF_A_NAT / (information + 1)
        self._last = nearest[:, -1]
