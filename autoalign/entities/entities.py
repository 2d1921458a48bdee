"""A graph as the aligner sees it: names, types, and which nodes may be linked."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, repeat

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from autoalign.core import vocabulary
from autoalign.core.arrays import Ints, Mask, incidence, mask_of, number, numbering, take
from autoalign.core.graph import Graph
from autoalign.core.text import fold, fold_plain, is_code, local_name, term_name
from autoalign.entities.equivalences import stated_links, without_outside_links
from autoalign.entities.hints import check_fields, check_id_columns, predicates_called, with_hints
from autoalign.entities.names import Names
from autoalign.entities.naming.finding import find_names
from autoalign.entities.stand_ins.folding import fold_stand_ins, without_unused_predicates
from autoalign.entities.values import keys_of_readings, read_values
from autoalign.errors import AutoAlignError
from autoalign.io.synonyms import read_synonyms
from autoalign.settings import Settings
from autoalign.values.placeholders import are_placeholders
from autoalign.values.synonyms import NO_SYNONYMS, Synonyms

_DEGREE_RANGES = ((0, 0), (1, 1), (2, 2), (3, 4), (5, 9), (10, 99))


class Entities:
    """Arrays here have one row for each node. `stated` is the graph as it was read, and `graph` what is compared."""

    def __init__(
        self,
        graph: Graph,
        type_predicates: Sequence[str] = (),
        name: Sequence[str] = (),
        ignore: Sequence[str] = (),
        synonyms: Synonyms = NO_SYNONYMS,
    ) -> None:
        self.stated, self.synonyms = graph, synonyms
        self._heeded = graph = with_hints(graph, name, ignore)
        graph, self.stand_ins = fold_stand_ins(graph)
        graph, self._spellings = read_values(without_unused_predicates(without_outside_links(graph)))
        self.graph = graph
        self.size = len(graph.nodes)
        self.type_predicates = (*vocabulary.TYPE_PREDICATES, *predicates_called(graph, type_predicates))
        self.typing = graph.using(graph.edges, self.type_predicates)  # which edges state a type
        self.described = mask_of(np.concatenate([graph.edges[:, 0], graph.attributes[:, 0]]), self.size)
        self.is_present = self.described | mask_of(graph.edges[:, 2], self.size)  # in any row of `graph`
        self.type_ids, self.types = self._type_sets()

    def label(self, node: int) -> str:
        return self.names.best(node) or self.graph.nodes[node]

    def name_of(self, iri: str) -> str | None:
        return self.names.best(self.graph.node(iri))

    def nodes_of(self, iris: Iterable[str]) -> Ints:
        """The node that each IRI means, or -1. That of an alias is its entity."""
        return np.append(self.stand_ins.meant, -1)[np.fromiter(map(self.graph.node, iris), np.int64)]

    def readings(self, literal: int) -> list[str]:
        """The unambiguous spellings that the literal may stand for in its column, the likeliest first."""
        return self._spellings.get(literal) or [self.graph.values[literal].strip()]

    def keys_by_reading(self, literal: int) -> list[list[str]]:
        """The `value_keys` of each of the literal's readings."""
        if len(self._spellings.get(literal, ())) <= 1:
            return [self.value_keys[literal]]
        return [self._keys([reading], literal) for reading in self._spellings[literal]]

    def exact_keys(self, literals: Ints) -> tuple[Ints, list[str], list[str]]:
        """For literals that are no placeholders: how many readings each has, and the spelling and exact key of each."""
        chosen = literals.tolist()
        if self._spellings.keys().isdisjoint(chosen):
            keys = [self.value_keys[literal][0] for literal in chosen]
            return np.ones(len(keys), np.int64), list(map(str.strip, take(self.graph.values, literals))), keys
        both = (zip(self.readings(literal), self.keys_by_reading(literal), strict=True) for literal in chosen)
        found = [[(spelling, keys[0]) for spelling, keys in readings if keys] for readings in both]
        spellings, keys = map(list, zip(*chain.from_iterable(found), strict=True))
        return np.array(list(map(len, found))), spellings, keys

    @cached_property
    def stated_links(self) -> list[tuple[int, str]]:
        return [(int(self.stand_ins.meant[node]), iri) for node, iri in stated_links(self._heeded)]

    @cached_property
    def names(self) -> Names:
        return replace(find_names(self.graph, self.is_present, self.is_term), synonyms=self.synonyms)

    @cached_property
    def adjacent(self) -> csr_array:
        """The undirected adjacency matrix, without the edges that state a type."""
        head, _, tail = self.graph.edges[~self.typing].T
        return incidence(np.append(head, tail), np.append(tail, head), (self.size, self.size))

    @cached_property
    def degrees(self) -> Ints:
        """How many edges each node has, not counting those that state a type."""
        return np.bincount(self.graph.edges[~self.typing][:, [0, 2]].ravel(), minlength=self.size)

    @cached_property
    def value_keys(self) -> list[list[str]]:
        """The canonical spellings of each literal, the exact one first. A placeholder has none."""
        values = self.graph.values
        is_used = mask_of(self.graph.attributes[:, 2], len(values)).tolist()
        plain, is_placeholder = fold_plain(values), are_placeholders(values).tolist()

        def keys_of(literal: int) -> list[str]:
            if (words := plain[literal]) and not is_placeholder[literal] and literal not in self._spellings:
                return [self.synonyms.applied(words)]
            return self._keys(self.readings(literal), literal)

        return [keys_of(literal) if used else [] for literal, used in enumerate(is_used)]

    def _keys(self, readings: list[str], literal: int) -> list[str]:
        keys = keys_of_readings(readings, self.graph.tags[literal])
        return list(map(self.synonyms.applied, keys)) if self.synonyms.replacements else keys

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
    def is_property(self) -> Mask:
        """Declared as a property, by its type or by an axiom such as a domain."""
        axioms = self.graph.edges[self.graph.using(self.graph.edges, vocabulary.PROPERTY_AXIOMS)]
        return self._typed(vocabulary.PROPERTY_TYPES) | mask_of(axioms[:, 0], self.size)

    @cached_property
    def is_concept(self) -> Mask:
        """A SKOS concept, by its type or by its place among concepts."""
        edges, using = self.graph.edges, self.graph.using
        related = edges[using(edges, vocabulary.CONCEPT_RELATIONS)][:, [0, 2]].ravel()
        at_top = edges[using(edges, [vocabulary.SKOS + "topConceptOf"]), 0]
        at_top = np.append(at_top, edges[using(edges, [vocabulary.SKOS + "hasTopConcept"]), 2])
        return mask_of(np.append(related, at_top), self.size) | self._typed(self._with_subclasses([vocabulary.CONCEPT]))

    @cached_property
    def is_term(self) -> Mask:
        """A class, a concept or a property, as against an individual thing."""
        return self.is_class | self.is_concept | self.is_property

    @cached_property
    def is_individual(self) -> Mask:
        """It has an rdf:type and is no term. A row or an untyped node may be anything."""
        typed = self.graph.edges[self.graph.using(self.graph.edges, [vocabulary.RDF + "type"]), 0]
        return mask_of(typed, self.size) & ~self.is_term

    @cached_property
    def is_standard(self) -> Mask:
        """A term of a standard vocabulary."""
        namespaces = () if self.graph.opaque_ids else vocabulary.STANDARD_NAMESPACES
        return np.fromiter(map(str.startswith, self.graph.nodes, repeat(namespaces)), bool)

    @cached_property
    def matchable(self) -> Mask:
        """Nodes that are compared. Some, such as blank nodes, are not linked but are evidence for others."""
        edges = self.graph.edges
        used = np.array([self.graph.node(iri) for iri in {*self.stated.predicates, *self.graph.predicates}], np.int64)
        named_as_property = edges[self.graph.using(edges, vocabulary.TO_PROPERTIES), 2]
        undeclared = mask_of(np.append(used[used >= 0], named_as_property), self.size) & ~self.is_property
        # Two thesauri that hold the same concepts are still two.
        is_scheme = mask_of(edges[self.graph.using(edges, vocabulary.TO_SCHEMES), 2], self.size)
        return self.is_present & ~(undeclared | is_scheme | self._typed(vocabulary.UNLINKED_TYPES) | self._satellites())

    @cached_property
    def linkable(self) -> Mask:
        """Nodes that may appear in a link: not blank nodes, nor types and standard terms that are merely used."""
        edges = self.graph.edges
        related = mask_of(np.concatenate([edges[:, 0], edges[~self.typing, 2]]), self.size)
        bare_type = mask_of(edges[self.typing, 2], self.size) & ~related
        merely_used = bare_type | (self.is_standard & ~self.described)
        return self.matchable & ~merely_used & (np.arange(self.size) < self.graph.iri_count)

    def has_types(self, types: Iterable[str]) -> csr_array:
        """A matrix of nodes by these types, with a one where the node has the type."""
        return self.types[:, number(types, {iri: column for column, iri in enumerate(self.type_ids)})]

    def of_types(self, wanted: Sequence[str]) -> Mask:
        """Instances of the types, given by IRI or by name, and of their subclasses."""
        edges = self.graph.edges[self.graph.using(self.graph.edges, [vocabulary.SUBCLASS_OF])]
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
        return self._typed(self._with_subclasses(chosen))

    def _with_subclasses(self, types: Iterable[str]) -> set[str]:
        edges = self.graph.edges[self.graph.using(self.graph.edges, [vocabulary.SUBCLASS_OF])]
        narrower = incidence(edges[:, 2], edges[:, 0], (self.size, self.size))
        nodes = (node for node in map(self.graph.node, types) if node >= 0)
        return {
            *types,
            *(self.graph.nodes[below] for node in nodes for below in breadth_first_order(narrower, node)[0]),
        }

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

    def _satellites(self) -> Mask:
        """Pages, categories and bare mentions that only repeat an entity's name, and would compete for its link."""
        if not len(self.graph.edges):
            return np.zeros(self.size, bool)
        edges, name = self.graph.edges, self._name_numbers()
        relations = edges[~self.typing]
        facts = np.bincount(np.concatenate([relations[:, 0], self.graph.attributes[:, 0]]), minlength=self.size)
        pages = mask_of(edges[self.graph.using(edges, vocabulary.PAGE_PREDICATES), 2], self.size) & ~self.described
        has_described_namesake = np.isin(name, name[self.described]) & (name >= 0)
        head, tail = relations[:, 0], relations[:, 2]
        # Only a name is known of it, and the entity of that name points to it.
        satellite = (name[head] == name[tail]) & (name[tail] >= 0) & (head != tail) & ~self.is_property[head]
        satellite &= (facts <= self.names.counts)[tail] & (facts > self.names.counts)[head]
        satellite &= ~mask_of(relations[:, 0], self.size)[tail] & ~self.is_class[tail]
        return pages | (has_described_namesake & ~self.described) | mask_of(tail[satellite], self.size)

    def _name_numbers(self) -> Ints:
        """A number for each node's best name, less any "Category:" before it; -1 for none."""
        named = np.flatnonzero(self.names.counts)
        best = (self.names.text[at] for at in self.names.starts[named].tolist())
        plain = ((name if ": " in name else name.rpartition(":")[2]).casefold() for name in best)
        numbers = np.full(self.size, -1)
        numbers[named] = number(plain, numbering())
        return numbers


def degree_classes(degrees: Ints) -> dict[str, Mask]:
    """The nodes in each range of degrees, such as "3-4"."""
    classes = {
        f"{low}-{high}" if high > low else str(low): (degrees >= low) & (degrees <= high)
        for low, high in _DEGREE_RANGES
    }
    return classes | {"100+": degrees >= 100}


def describe_pair(source: Graph, target: Graph, settings: Settings) -> tuple[Entities, Entities]:
    source_side, target_side = describe_all([source, target], settings)
    return source_side, target_side


def describe_all(graphs: Sequence[Graph], settings: Settings) -> list[Entities]:
    id_columns = [column for graph in graphs for column in (graph.id_column, *graph.id_columns)]
    check_id_columns(settings.id_column, id_columns, settings.compare_ids)
    check_fields("--type-predicate", settings.type_predicates, graphs)
    check_fields("--name", settings.name, graphs)
    check_fields("--ignore", settings.ignore, graphs)
    for predicate in settings.image_predicates:
        if not any(predicate in graph.predicates for graph in graphs):
            raise AutoAlignError(f"neither graph uses the predicate {predicate}; give its whole IRI")
    synonyms = read_synonyms(settings.synonyms)
    return [Entities(graph, settings.type_predicates, settings.name, settings.ignore, synonyms) for graph in graphs]
