"""Carries decisions from one run to another. Each follows the rows that it was made for, or is left behind."""

from bisect import bisect_left
from collections import defaultdict
from functools import cache, cached_property
from itertools import islice

import numpy as np

from autoalign.entities.entities import Entities
from autoalign.result.alignment import Alignment
from autoalign.result.clustering import Clustering
from autoalign.result.decisions import Decisions

_LEAST_LIKENESS = 1 / 3  # of a row and its later version
_SAMPLED_ROWS = 200


def carry_decisions(decisions: Decisions, earlier: Alignment, later: Alignment) -> Decisions:
    """Those that hold in the later run, under its ids."""
    versions = cache(RowVersions)

    def later_name(end: int, name: str) -> str | None:
        olds, news = _inputs(earlier, end), _inputs(later, end)
        holders = _holders(olds, name)
        for input, id in holders or _spellings(olds, name):
            for new_input in [input] if input in news else news:
                if (new_id := versions(olds[input], news[new_input]).later_id(id)) is None:
                    continue
                if isinstance(later, Clustering):
                    return later.source.roster.entity(list(news).index(new_input), new_id)
                return new_id
        # An id that names nothing now does no harm, and its row may come back. A row's number says nothing.
        return None if _holders(news, name) or any(_is_numbered(olds[input]) for input, _ in holders) else name

    renamed = ((later_name(0, start), later_name(1, end), decision) for (start, end), decision in decisions.items())
    return {(source, target): decision for source, target, decision in renamed if source and target}


class RowVersions:
    """Finds the entities of an input in what may be a later version of it."""

    def __init__(self, old: Entities, new: Entities) -> None:
        self._old, self._new = _Rows(old), _Rows(new)

    def later_id(self, id: str) -> str | None:
        old, new = self._old.side, self._new.side
        if _is_numbered(old):
            return self._by_content.get(id)
        if id not in new.graph:
            return None
        if not old.stated.is_table:
            return id
        return id if (self._is_same_row(id) if id in old.graph else self._is_same_table) else None

    @cached_property
    def _by_content(self) -> dict[str, str]:
        """Rows with the same values are interchangeable, so they are paired in order."""
        new_ids = self._new.ids_by_content()
        groups = self._old.ids_by_content().items()
        return {old: new for content, ids in groups for old, new in zip(ids, new_ids[content], strict=False)}

    @cached_property
    def _is_same_table(self) -> bool:
        shared = list(islice(filter(self._new.side.graph.__contains__, self._old.side.graph.nodes), _SAMPLED_ROWS))
        return sum(map(self._is_same_row, shared)) >= len(shared) / 2

    def _is_same_row(self, id: str) -> bool:
        """By the weighted overlap coefficient of the two rows' values."""
        old, new = self._old.values(id), self._new.values(id)
        shared = sum(min(old[value], new[value]) for value in old.keys() & new.keys())
        return shared >= _LEAST_LIKENESS * min(sum(old.values()), sum(new.values()))


class _Rows:
    def __init__(self, side: Entities) -> None:
        self.side = side
        self._uses = np.bincount(side.graph.attributes[:, 2])

    def values(self, id: str) -> dict[str, float]:
        """A row's values in their canonical spellings. One that n rows have weighs 1/n."""
        attributes, node, keys = self.side.graph.attributes, self.side.graph.node(id), self.side.value_keys
        start, end = (bisect_left(attributes[:, 0], at) for at in (node, node + 1))
        return {keys[value][0]: 1 / self._uses[value] for value in attributes[start:end, 2].tolist() if keys[value]}

    def ids_by_content(self) -> defaultdict[frozenset[tuple[str, str]], list[str]]:
        graph, keys = self.side.graph, self.side.value_keys
        cells: dict[int, set[tuple[str, str]]] = defaultdict(set)
        ids = defaultdict(list)
        for node, predicate, value in graph.attributes.tolist():
            cells[node].update((graph.predicates[predicate], key) for key in keys[value][:1])
        for node, content in cells.items():
            ids[frozenset(content)].append(graph.nodes[node])
        return ids


def _is_numbered(side: Entities) -> bool:
    """Whether it is a table whose rows are named by their numbers."""
    graph = side.stated
    return graph.opaque_ids and graph.id_column is None and not graph.has_derived_ids


def _inputs(result: Alignment, end: int) -> dict[str, Entities]:
    """Those that may hold this end of a link, by name."""
    if isinstance(result, Clustering):
        return dict(zip(result.source.input_names, result.source.parts, strict=True))
    return {"": (result.source, result.target)[end]}


def _spellings(inputs: dict[str, Entities], name: str) -> list[tuple[str, str]]:
    """Each input that ID or INPUT#ID may refer to, with the id that it would be there."""
    qualified = [(input, name.removeprefix(f"{input}#")) for input in inputs if input and name.startswith(f"{input}#")]
    return qualified or [(input, name) for input in inputs]


def _holders(inputs: dict[str, Entities], name: str) -> list[tuple[str, str]]:
    return [(input, id) for input, id in _spellings(inputs, name) if id in inputs[input].graph]
