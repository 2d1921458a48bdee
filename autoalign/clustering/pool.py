"""Several inputs as one graph."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from autoalign.clustering.roster import Member, Roster
from autoalign.core.arrays import Ints, starts_of
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.entities.names import Names
from autoalign.io.rdf.builder import unite


class Pool(Entities):
    """Graphs that use the same IRI share its node. `places[i][n]` is the node here of node n of input i."""

    def __init__(
        self,
        parts: Sequence[Entities],
        input_names: Sequence[str],
        type_predicates: Sequence[str],
        name: Sequence[str],
        ignore: Sequence[str],
        is_ambiguous: Sequence[bool] | None = None,  # for a shard, which sees only some of the ids
    ) -> None:
        self.parts, self.input_names = parts, input_names
        graphs = [part.stated for part in parts]
        ids = [graph.nodes[: graph.iri_count] for graph in graphs]
        are_tables = [graph.opaque_ids or graph.id_column is not None for graph in graphs]
        self.roster = Roster(list(map(Member, input_names, ids, are_tables)), is_ambiguous)
        entities = [[self.roster.entity(input, id) for id in own] for input, own in enumerate(ids)]
        whole, self.places = unite(graphs, entities)
        has_only_rows = all(graph.opaque_ids for graph in graphs)
        super().__init__(replace(whole, opaque_ids=has_only_rows), type_predicates, name, ignore, parts[0].synonyms)

    def nodes_in(self, input: int) -> Ints:
        """For each node here, its number in the input, or -1."""
        nodes = np.full(self.size, -1)
        nodes[self.places[input]] = np.arange(self.parts[input].size)
        return nodes

    def turned(self, pairs: Pairs) -> Pairs:
        """Each pair has one spelling: from the earlier input to the later, and within one from the earlier id."""
        starts, ends = pairs.source, pairs.target
        start_input, end_input = self.first_input[starts], self.first_input[ends]
        is_forward = np.where(start_input == end_input, starts < ends, start_input < end_input)
        return Pairs(np.where(is_forward, starts, ends), np.where(is_forward, ends, starts))

    @cached_property
    def first_input(self) -> Ints:
        """For each node, the first input that has it."""
        first = np.zeros(self.size, np.int64)
        for input in reversed(range(len(self.parts))):
            first[self.places[input]] = input
        return first

    @cached_property
    def names(self) -> Names:
        """Those that were found in each input, since each has its own way of naming."""
        found = [part.names for part in self.parts]
        owner = np.concatenate([places[names.owner] for places, names in zip(self.places, found, strict=True)])
        text = [name for names in found for name in names.text]
        is_preferred = np.concatenate([names.is_preferred for names in found])
        order = np.lexsort((~is_preferred, owner))
        return Names(
            owner=owner[order],
            text=[text[at] for at in order.tolist()],
            language=np.concatenate([names.language for names in found])[order],
            is_preferred=is_preferred[order],
            starts=starts_of(owner, self.size),
            origins=dict(sum((Counter(names.origins) for names in found), Counter[str]())),
            synonyms=self.synonyms,
        )
