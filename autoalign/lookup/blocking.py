"""Blocking for one record: the entities that are nearest in their whole record, their name or their place."""

from itertools import compress

import numpy as np
from scipy.spatial import KDTree

from autoalign.core.arrays import Ints, Mask, distinct
from autoalign.core.sparse import unit_rows
from autoalign.core.sparse_search import inverted, search_inverted
from autoalign.evidence.materials import name_trigrams
from autoalign.evidence.similarity import CANDIDATES, items_of
from autoalign.lookup.materials import IndexMaterials, Query

_BY_RECORD, _BY_NAME = 12, 8  # candidates; the lead needs more than a few
_COMPARISONS = 20_000  # for one search


class Shortlists:
    def __init__(self, materials: IndexMaterials, eligible: Mask) -> None:
        names = materials.target.names
        self._eligible, self._nodes = eligible, np.flatnonzero(eligible)
        self._by_record = inverted(materials.records.vectors[1][self._nodes])

        kept, self._rarity = items_of(names.starts, self._nodes), materials.name_rarity(name_trigrams)
        self._names, self._name_owners = names, names.owner[kept]
        self._by_name = inverted(unit_rows(name_trigrams(names)[kept], weights=self._rarity))

        places = [field.fields[1].excerpt(self._nodes) for field in materials.fields if field.is_place]
        self._by_place = [(KDTree(field.figures), self._nodes[field.held]) for field in places[:1] if field.size]

    def __len__(self) -> int:
        return len(self._nodes)

    def of(self, query: Query, least: int) -> Ints:
        """The candidates in ascending order; `least` or more of them, if so many have anything in common with it."""
        record, count = query.record, max(min(least, len(self)), _BY_RECORD)
        found: list[Ints] = [self._nodes[search_inverted(query.vector.row, self._by_record, count, _COMPARISONS)[1]]]
        if record.names.text:
            names = unit_rows(name_trigrams(record.names), weights=self._rarity)
            found.append(self._name_owners[search_inverted(names, self._by_name, _BY_NAME, _COMPARISONS)[1]])
        for acronym in compress(record.names.folded, record.names.is_acronym):
            nodes = self._names.spelled_out(acronym)
            found.append(nodes[self._eligible[nodes]][:_BY_NAME])
        for tree, holders in self._by_place:
            points = (field.figures for field in query.fields if field.form == "place")
            found += [holders[np.ravel(tree.query(point, min(CANDIDATES, tree.n))[1])] for point in points]
        return distinct(np.concatenate(found))
