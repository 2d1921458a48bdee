"""A graph as the aligner sees it: names, types, and which nodes may be linked."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from autoalign.core import vocabulary
from autoalign.core.arrays import Ints, Mask, incidence, mask_of, number, numbering
from autoalign.core.graph import Graph
from autoalign.core.text import fold, is_code, local_name, term_name
from autoalign.describing.names import Names, find_names
from autoalign.describing.values import value_keys
from autoalign.errors import AutoAlignError
from autoalign.settings import Settings


class Entities:
    """Arrays here have one row for each node of `graph`."""

    def __init__(self, graph: Graph, type_predicates: Sequence[str] = ()) -> None:
        self.graph = graph
        self.size = len(graph.nodes)
        self.type_predicates = (*vocabulary.TYPE_PREDICATES, *type_predicates)
        self.typing = graph.using(graph.edges, self.type_predicates)  # which edges state a type
        self.described = mask_of(np.concatenate([graph.edges[:, 0], graph.attributes[:, 0]]), self.size)
        self.type_ids, self.types = self._type_sets()

    def label(self, node: int) -> str:
        return self.names.best(node) or self.graph.nodes[node]

    @cached_property
    def names(self) -> Names:
        return find_names(self.graph)

    @cached_property
    def adjacent(self) -> csr_array:
        """Which nodes an edge joins, either way, those that state a type apart."""
        head, _, tail = self.graph.edges[~self.typing].T
        return incidence(np.append(head, tail), np.append(tail, head), (self.size, self.size))

    @cached_property
    def degrees(self) -> Ints:
        """How many edges each node has, those that state a type apart."""
        return np.bincount(self.graph.edges[~self.typing][:, [0, 2]].ravel(), minlength=self.size)

    @cached_property
    def value_keys(self) -> list[list[str]]:
        """The canonical spellings of each literal."""
        return list(map(value_keys, self.graph.values, self.graph.tags))

    @cached_property
    def type_names(self) -> list[str]:
        return [self.type_name(iri) for iri in self.type_ids]

    @cached_property
    def is_class(self) -> Mask:
        edges, using = self.graph.edges, self.graph.using
        instantiated = edges[using(edges, vocabulary.TYPE_PREDICATES[:2]), 2]
        in_hierarchy = edges[using(edges, [vocabulary.SUBCLASS_OF])][:, [0, 2]].ravel()
        return mask_of(np.concatenate([instantiated, in_hierarchy]), self.size) | self._typed(vocabulary.CLASS_TYPES)

    @cached_property
    def matchable(self) -> Mask:
        """Nodes that take part in matching, if only to pass evidence on."""
        used = np.array([self.graph.node(predicate) for predicate in self.graph.predicates])
        schema = mask_of(used[used >= 0], self.size) | self._typed(vocabulary.SCHEMA_TYPES)
        return ~(schema | self.names.carriers | self._stand_ins())

    @cached_property
    def linkable(self) -> Mask:
        """Nodes that may appear in a link: not blank nodes, nor types of which only a name is known."""
        edges = self.graph.edges
        related = mask_of(np.concatenate([edges[:, 0], edges[~self.typing, 2]]), self.size)
        bare_type = mask_of(edges[self.typing, 2], self.size) & ~related
        return self.matchable & ~bare_type & (np.arange(self.size) < self.graph.iri_count)

    def of_types(self, wanted: Sequence[str]) -> Mask:
        """Instances of the types, given by IRI or by name, and of their subclasses."""
        edges = self.graph.edges[self.graph.using(self.graph.edges, [vocabulary.SUBCLASS_OF])]
        narrower = incidence(edges[:, 2], edges[:, 0], (self.size, self.size))
        known = dict(zip(self.type_ids, self.type_names, strict=True))
        known |= {iri: self.type_name(iri) for iri in {self.graph.nodes[node] for node in edges[:, 2]}}
        chosen = set()
        for given in wanted:
            found = [iri for iri in known if iri == given] or [
                iri for iri, name in known.items() if given.lower() in (name.lower(), local_name(iri).lower())
            ]
            if not found:
                raise AutoAlignError(f"no entity has the type {given}; `autoalign inspect` lists a graph's types")
            chosen.update(found)
            for node in (node for node in map(self.graph.node, found) if node >= 0):
                chosen.update(self.graph.nodes[below] for below in breadth_first_order(narrower, node)[0])
        return self._typed(chosen)

    def _typed(self, types: Iterable[str]) -> Mask:
        wanted = set(types)
        return self.types @ np.array([iri in wanted for iri in self.type_ids], np.float32) > 0

    def _type_sets(self) -> tuple[list[str], csr_array]:
        graph = self.graph
        by_node = graph.edges[self.typing & (graph.edges[:, 2] < graph.iri_count)]
        by_value = graph.attributes[graph.using(graph.attributes, self.type_predicates)]
        stated = [graph.nodes[node] for node in by_node[:, 2].tolist()]
        stated += [graph.values[literal] for literal in by_value[:, 2].tolist()]
        ids = sorted(set(stated))
        columns = number(stated, {iri: column for column, iri in enumerate(ids)})
        return ids, incidence(np.concatenate([by_node[:, 0], by_value[:, 0]]), columns, (self.size, len(ids)))

    def type_name(self, iri: str) -> str:
        node = self.graph.node(iri)
        label = self.names.best(node) if node >= 0 and self.described[node] else None
        if label and (is_code(local_name(iri)) or any(map(str.isdigit, local_name(iri)))):
            return label
        return term_name(iri) if not label or fold(label).replace(" ", "") in fold(iri).replace(" ", "") else label

    def _stand_ins(self) -> Mask:
        """Pages, categories and the like, which must not take the place of the entity that they are named after."""
        edges, name = self.graph.edges, self._name_numbers()
        relations = edges[~self.typing]
        facts = np.bincount(np.concatenate([relations[:, 0], self.graph.attributes[:, 0]]), minlength=self.size)
        pages = mask_of(edges[self.graph.using(edges, vocabulary.PAGE_PREDICATES), 2], self.size) & ~self.described
        has_described_namesake = np.isin(name, name[self.described]) & (name >= 0)
        head, tail = relations[:, 0], relations[:, 2]
        # Only a name is known of it, and the entity of that name points to it.
        satellite = (name[head] == name[tail]) & (name[tail] >= 0) & (head != tail)
        satellite &= (facts <= self.names.counts)[tail] & (facts > self.names.counts)[head]
        satellite &= ~mask_of(relations[:, 0], self.size)[tail]
        return pages | (has_described_namesake & ~self.described) | mask_of(tail[satellite], self.size)

    def _name_numbers(self) -> Ints:
        """A number for each node's best name, less any "Category:" before it; -1 for none."""
        named = np.flatnonzero(self.names.counts)
        best = (self.names.text[at] for at in self.names.starts[named].tolist())
        plain = ((name if ": " in name else name.rpartition(":")[2]).casefold() for name in best)
        numbers = np.full(self.size, -1)
        numbers[named] = number(plain, numbering())
        return numbers


def describe_pair(source: Graph, target: Graph, settings: Settings) -> tuple[Entities, Entities]:
    for predicate in (*settings.type_predicates, *settings.image_predicates):
        if predicate not in source.predicates and predicate not in target.predicates:
            raise AutoAlignError(f"neither graph uses the predicate {predicate}; give its whole IRI")
    return Entities(source, settings.type_predicates), Entities(target, settings.type_predicates)
