"""Which facts two entities have in common, given the links so far."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Floats, Ints, Mask, group_max, spans, sums
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.entities.entities import Entities
from autoalign.evidence.structure.facts import FORMS, VALUE, Facts, gather_facts
from autoalign.evidence.structure.index import Index

_PRIOR_FACTS = 3  # pseudo-counts: two predicates are taken to agree on one fact in three until links show otherwise


class MatchedFacts:
    """The facts of one graph whose other end is a value or a matched node, named as the target graph names it."""

    def __init__(self, facts: Facts, common_id: Ints, certainty: Floats) -> None:
        kept = np.flatnonzero(certainty[facts.other_end] > 0)
        other_end = facts.other_end[kept]
        self.nodes, self.roles = facts.nodes, facts.roles
        self.node, self.role, self.sharers = facts.node[kept], facts.role[kept], facts.sharers[kept]
        self.certainty, self.is_value = certainty[other_end], other_end >= facts.nodes
        self.identifies = ~facts.states_type[self.role]  # to be of one type is no sign of being one thing
        self.connections = Index(self.node, common_id[other_end], self.nodes)


@dataclass(frozen=True, eq=False)
class Shared:
    """What some pairs have in common. A connection is a neighbour or value, with the facts that lead to it."""

    pairs: int
    # For each connection:
    pair: Ints
    source_connection: Ints
    target_connection: Ints
    # For each pair of facts:
    connection: Ints
    source_role: Ints
    target_role: Ints
    is_value: Mask
    identifies: Mask
    certainty: Floats
    sharers: Floats
    agreement: Floats  # how often, between linked entities, a fact in the rarer role is also one in the other

    def total(self, amounts: Floats) -> Floats:
        """Each pair's sum over its connections, where a connection counts as its best pair of identifying facts."""
        return sums(self.pair, group_max(self.connection, amounts * self.identifies, len(self.pair)), self.pairs)


class Overlap:
    """Shared by the kinds of evidence that compare facts, so that each round's work is done once."""

    def __init__(self, source: Entities, target: Entities) -> None:
        left, right, self.values = gather_facts(source, target)
        self.facts = left, right
        self.population = (source.size + target.size) / 2
        self.in_fields = np.zeros(left.roles, bool), np.zeros(right.roles, bool)

    def update(self, posteriors: Posteriors, field_predicates: tuple[list[int], list[int]]) -> None:
        """The values of paired fields are weighed there, and must not count twice."""
        for in_field, predicates in zip(self.in_fields, field_predicates, strict=True):
            role = np.arange(len(in_field))
            in_field[:] = np.isin(role // FORMS, predicates) & (role % FORMS >= VALUE)
        self._is_open = np.zeros(self.values, bool)  # the values that any node has outside the paired fields
        for facts, in_field in zip(self.facts, self.in_fields, strict=True):
            ends = facts.other_end[~in_field[facts.role]]
            self._is_open[ends[ends >= facts.nodes] - facts.nodes] = True
        self._compare(posteriors)

    def shared(self, pairs: Pairs) -> Shared:
        if pairs not in self._shared:
            found = self._join(pairs)
            roles = found.source_role, found.target_role
            chances = np.minimum(self.chances[0][roles[0]], self.chances[1][roles[1]])
            together = self.together[roles] if len(chances) else 0
            self._shared[pairs] = replace(found, agreement=((together + 1) / (chances + _PRIOR_FACTS)).clip(max=1))
        return self._shared[pairs]

    def _compare(self, posteriors: Posteriors) -> None:
        self._posteriors, (left, right), likely = posteriors, self.facts, posteriors.pairs
        self._shared: WeakKeyDictionary[Pairs, Shared] = WeakKeyDictionary()
        common_id = np.arange(left.nodes + self.values) + right.nodes - left.nodes
        common_id[likely.source] = likely.target
        self.source = MatchedFacts(left, common_id, self._certainty(left, likely.source))
        self.target = MatchedFacts(right, np.arange(right.nodes + self.values), self._certainty(right, likely.target))

        self.links = posteriors.links
        self.linked = self._join(self.links)
        roles = self.linked.source_role, self.linked.target_role
        self.together = csr_array((self.linked.certainty, roles), shape=(left.roles, right.roles))
        self.chances = [
            sums(side.role, side.certainty * np.bincount(nodes, minlength=side.nodes)[side.node], side.roles)
            for side, nodes in ((self.source, self.links.source), (self.target, self.links.target))
        ]

    def _certainty(self, facts: Facts, matched: Ints) -> Floats:
        of_nodes = group_max(matched, self._posteriors.probability.astype(np.float32), facts.nodes)
        return np.concatenate([of_nodes, self._is_open])

    def _join(self, pairs: Pairs) -> Shared:
        source, target = self.source, self.target
        pair, here, there = source.connections.join(target.connections, pairs)
        connection, left = spans(source.connections.starts[here], source.connections.sizes[here])
        again, right = spans(target.connections.starts[there[connection]], target.connections.sizes[there[connection]])
        left, right = source.connections.order[left[again]], target.connections.order[right]
        in_fields = self.in_fields[0][source.role[left]] & self.in_fields[1][target.role[right]]
        return Shared(
            *(len(pairs), pair, here, there, connection[again], source.role[left], target.role[right]),
            is_value=source.is_value[left],
            identifies=source.identifies[left] & target.identifies[right] & ~in_fields,
            certainty=source.certainty[left],
            sharers=np.sqrt(source.sharers[left] * target.sharers[right]),
            agreement=np.zeros(0),
        )
