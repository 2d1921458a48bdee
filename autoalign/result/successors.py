"""Which entity of today's inputs each entity of an earlier run is.

An IRI always means the same entity. A row's id may not: rows get numbered anew, and any two tables may use 001.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from autoalign.clustering.pool import Pool
from autoalign.core.arrays import starts_of, take
from autoalign.core.graph import Graph
from autoalign.core.pairs import Pairs
from autoalign.core.text import fold
from autoalign.entities.entities import Entities
from autoalign.result.alignment import Alignment
from autoalign.result.decisions import Decisions

Cells = frozenset[tuple[str, str]]  # of one row: each column with its text

_LEAST_OVERLAP = 0.5  # between a row and its edited form


class Successors:
    """For the source and for the target, the present id of what each earlier id stood for."""

    def __init__(self, earlier: Alignment, source: Entities, target: Entities) -> None:
        self._earlier, self._present = (earlier.source, earlier.target), (source, target)
        if isinstance(earlier.source, Pool) and isinstance(source, Pool):
            self.ids = [_in_pools(earlier.source, source)] * 2
        else:
            self.ids = list(map(_in_inputs, self._earlier, self._present))

    def carried_over(self, decisions: Decisions) -> Decisions:
        """The decisions in today's ids. An entity that has left keeps its id, unless that may now be another's."""
        followed = ((self._of_entity(0, ids[0]), self._of_entity(1, ids[1]), one) for ids, one in decisions.items())
        return {(source, target): decision for source, target, decision in followed if source and target}

    def _of_entity(self, end: int, id: str) -> str | None:
        if id in self.ids[end]:
            return self.ids[end][id]
        earlier, present = self._earlier[end], self._present[end]
        is_in_use = present.roster.meant_by(id) if isinstance(present, Pool) else id in present.graph
        inputs = earlier.parts if isinstance(earlier, Pool) else [earlier]
        was_number = any(_is_numbered(one.stated) and id.rpartition("#")[2] in one.graph for one in inputs)
        return None if is_in_use or was_number else id


def _in_pools(earlier: Pool, present: Pool) -> dict[str, str]:
    found = {id: id for member in present.roster.members for id in member.ids if not member.is_local(id)}
    for old, new in _paired_inputs(earlier.input_names, present.input_names):
        ids = _in_inputs(earlier.parts[old], present.parts[new])
        found |= {earlier.roster.entity(old, was): present.roster.entity(new, id) for was, id in ids.items()}
    return found


def _paired_inputs(earlier: Sequence[str], present: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs earlier inputs with present ones by name, and the rest in order, as january.csv with february.csv."""
    by_name = [(old, present.index(name)) for old, name in enumerate(earlier) if name in present]
    left = [old for old, name in enumerate(earlier) if name not in present]
    come = [new for new, name in enumerate(present) if name not in earlier]
    return by_name + list(zip(left, come, strict=False))


def _in_inputs(earlier: Entities, present: Entities) -> dict[str, str]:
    if not (earlier.stated.is_table or present.stated.is_table):
        return {iri: iri for iri in present.graph.nodes[: present.graph.iri_count]}
    # A row is still the same if its table has gained columns, or lost some.
    fewer, more = sorted((set(side.graph.predicates) for side in (earlier, present)), key=len)
    columns = fewer if fewer <= more else fewer | more
    old, new = _rows(earlier, columns), _rows(present, columns)
    found = _same_rows(old, new)

    # A row that the earlier run lacked cannot be checked, so its id is believed only if most ids have proved lasting.
    shared = old.keys() & new.keys()
    if sum(found.get(id) == id for id in shared) > len(shared) / 2 and not _is_numbered(earlier.stated):
        found |= {id: id for id in new.keys() - old.keys() - set(found.values())}
    return found


def _same_rows(earlier: dict[str, Cells], present: dict[str, Cells]) -> dict[str, str]:
    """Each earlier row's present id: by the same id and cells, else the same cells, else the same id and like cells."""
    found = {id: id for id, cells in earlier.items() if present.get(id) == cells}

    unclaimed = defaultdict(list)
    for id, cells in present.items():
        if cells and id not in found:
            unclaimed[cells].append(id)
    for id, cells in earlier.items():
        if id not in found and unclaimed.get(cells):
            found[id] = unclaimed[cells].pop()

    claimed = set(found.values())
    edited = [id for id in earlier if id in present and id not in found and id not in claimed]
    if edited:
        weights = _inverse_frequencies([*earlier.values(), *present.values()])
        found |= {id: id for id in edited if _overlap(earlier[id], present[id], weights) >= _LEAST_OVERLAP}
    return found


def _rows(side: Entities, columns: Collection[str]) -> dict[str, Cells]:
    """Each row's cells, in their canonical spelling, which is the same in every release and format."""
    graph, keys = side.graph, side.value_keys
    has_key = np.fromiter(map(bool, keys), bool)
    node, predicate, value = graph.attributes[
        graph.using(graph.attributes, columns) & has_key[graph.attributes[:, 2]]
    ].T
    pairs, cell = Pairs(predicate, value).unique()  # rows share equal cells, which saves time and memory
    texts = (keys[at][0] for at in pairs.target.tolist())
    cells = np.fromiter(zip(take(graph.predicates, pairs.source), texts, strict=True), object)[cell].tolist()
    rows = (frozenset(cells[start:stop]) for start, stop in pairwise(starts_of(node, side.size).tolist()))
    return dict(zip(graph.nodes[: graph.iri_count], rows, strict=False))


def _words(cells: Cells) -> set[str]:
    return set(fold(" ".join(text for _, text in cells)).split())


def _inverse_frequencies(rows: Sequence[Cells]) -> dict[str, float]:
    """Each word's log(1 + rows / rows that have it), so that a country which all rows share proves little."""
    counts = Counter(word for cells in rows for word in _words(cells))
    return {word: math.log1p(len(rows) / count) for word, count in counts.items()}


def _overlap(one: Cells, other: Cells, weights: dict[str, float]) -> float:
    """The weighted overlap coefficient of two rows' words."""
    first, second = _words(one), _words(other)
    shared, *totals = (sum(weights[word] for word in words) for words in (first & second, first, second))
    return shared / min(totals) if shared else 0


def _is_numbered(graph: Graph) -> bool:
    """Whether it is a table whose rows are named by their numbers."""
    return graph.opaque_ids and graph.id_column is None and not graph.has_derived_ids
