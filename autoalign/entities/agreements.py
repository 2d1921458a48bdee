"""Two fields that must agree in every link."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Mask, incidence, numbering
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.entities.hints import check_fields, predicates_called


class Agreement:
    """`hint` is "FIELD", or "SOURCE_FIELD=TARGET_FIELD". A missing value contradicts nothing."""

    def __init__(self, hint: str, source: Entities, target: Entities) -> None:
        left, _, right = map(str.strip, hint.partition("="))
        keys = numbering()
        found = []
        for side, field, where in ((source, left, "the source"), (target, right or left, "the target")):
            check_fields("--must-agree", [field], [side.graph], where)
            rows = [(node, keys[key.replace(" ", "")], is_exact) for node, key, is_exact in _keys(side, field)]
            found.append((side.size, np.array(rows, np.int64).reshape(-1, 3)))

        def held(size: int, rows: np.ndarray) -> csr_array:
            return incidence(rows[:, 0], rows[:, 1], (size, len(keys)))

        self._all = [held(size, rows) for size, rows in found]
        self._exact = [held(size, rows[rows[:, 2] == 1]) for size, rows in found]

    def holds(self, pairs: Pairs) -> Mask:
        """One end's value must be the other's, or a rougher form of it, as a year is of a date."""
        source, target = self._all[0][pairs.source], self._all[1][pairs.target]
        shared = self._exact[0][pairs.source] * target + source * self._exact[1][pairs.target]
        return (shared.sum(axis=1) > 0) | (source.sum(axis=1) == 0) | (target.sum(axis=1) == 0)


def _keys(side: Entities, field: str) -> Iterator[tuple[int, str, bool]]:
    """Each node with each spelling of its values, and whether that is exact. A node as a value has its names."""
    graph, names = side.graph, side.names
    predicates = predicates_called(graph, [field])
    for node, _, literal in graph.attributes[graph.using(graph.attributes, predicates)].tolist():
        for keys in side.keys_by_reading(literal):
            yield from ((node, key, at == 0) for at, key in enumerate(keys))
    for node, _, other in graph.edges[graph.using(graph.edges, predicates)].tolist():
        yield from ((node, name, True) for name in names.folded[names.starts[other] : names.starts[other + 1]])
        if other < graph.iri_count:
            yield node, graph.nodes[other], True
