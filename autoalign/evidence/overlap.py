"""Which facts two entities have in common, given the links so far."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from autoalign.arrays import Floats, Ints, find, group_max, run_starts, spans
from autoalign.evidence.facts import Facts, gather_facts
from autoalign.evidence.protocol import Beliefs, Pairs
from autoalign.graph.entities import Entities


class Index:
    """Items grouped by (node, column), to look up what two nodes both have."""

    def __init__(self, node: Ints, column: Ints, nodes: int) -> None:
        keys = node.astype(np.int64) << 32 | column
        self.order = np.argsort(keys, kind="stable")
        self.starts = run_starts(keys[self.order])
        self.sizes = np.diff(self.starts, append=len(keys))
        self.first = self.order[self.starts]  # one item of each group
        self.keys, self.node, self.column = keys[self.first], node[self.first], column[self.first]
        self.counts = np.bincount(self.node, minlength=nodes)
        self.offsets = np.cumsum(self.counts) - self.counts

    def join(self, other: "Index", pairs: Pairs) -> tuple[Ints, Ints, Ints]:
        """(pair, group here, group there) for each column in common. Walking the shorter row keeps hubs cheap."""
        is_shorter = self.counts[pairs.source] <= other.counts[pairs.target]
        pair, here, there = self.look_up(other, pairs.source, pairs.target, np.flatnonzero(is_shorter))
        also, far, near = other.look_up(self, pairs.target, pairs.source, np.flatnonzero(~is_shorter))
        return np.concatenate([pair, also]), np.concatenate([here, near]), np.concatenate([there, far])

    def look_up(self, other: "Index", mine: Ints, theirs: Ints, which: Ints) -> tuple[Ints, Ints, Ints]:
        which = which[np.argsort(theirs[which], kind="stable")]  # searches in order stay in the CPU's cache
        at, here = spans(self.offsets[mine[which]], self.counts[mine[which]])
        there = find(other.keys, (theirs[which].astype(np.int64) << 32)[at] | self.column[here])
        found = np.flatnonzero(there >= 0)
        return which[at[found]], here[found], there[found]


class Comparable:
    """The facts of one graph whose other end is a value or a matched node, named as the target graph names it."""

    def __init__(self, facts: Facts, common_id: Ints, certainty: Floats) -> None:
        kept = np.flatnonzero(certainty[facts.thing] > 0)
        self.nodes, self.roles = facts.nodes, facts.roles
        self.node, self.role, self.sharers = facts.node[kept], facts.role[kept], facts.sharers[kept]
        self.thing, self.certainty = common_id[facts.thing[kept]], certainty[facts.thing[kept]]
        self.is_value = facts.thing[kept] >= facts.nodes
        self.ties = Index(self.node, self.thing, self.nodes)


@dataclass(frozen=True, eq=False)
class Shared:
    """What some pairs have in common. A tie is a neighbour or value; it stands for one or more facts on each side."""

    pair: Ints  # of each tie
    source_tie: Ints
    target_tie: Ints
    tie: Ints  # of each pair of facts
    source_fact: Ints
    target_fact: Ints


class Overlap:
    """Shared by the kinds of evidence that compare facts, so that each round's work is done once."""

    def __init__(self, source: Entities, target: Entities) -> None:
        left, right, self.values = gather_facts(source, target)
        self.facts = left, right
        self.population = (source.size + target.size) / 2
        self._beliefs: Beliefs | None = None
        self.update(Beliefs())

    def update(self, beliefs: Beliefs) -> None:
        if beliefs is self._beliefs:
            return
        self._beliefs, (left, right), links = beliefs, self.facts, beliefs.pairs
        common_id = np.arange(left.nodes + len(self.values)) + right.nodes - left.nodes
        common_id[links.source] = links.target
        self.source = Comparable(left, common_id, self._certainty(left, links.source, beliefs))
        self.target = Comparable(
            right, np.arange(right.nodes + len(self.values)), self._certainty(right, links.target, beliefs)
        )
        self._last: tuple[Pairs, Shared] | None = None
        self.links = links[beliefs.probability > 0.5]
        self.linked = self.shared(self.links)
        self.together = self._roles_together()
        self.chances = tuple(
            np.bincount(side.role, side.certainty * np.bincount(nodes, minlength=side.nodes)[side.node], side.roles)
            for side, nodes in ((self.source, self.links.source), (self.target, self.links.target))
        )

    def shared(self, pairs: Pairs) -> Shared:
        if self._last is None or self._last[0] is not pairs:
            left, right = self.source.ties, self.target.ties
            pair, here, there = left.join(right, pairs)
            tie, source_fact = spans(left.starts[here], left.sizes[here])
            again, target_fact = spans(right.starts[there[tie]], right.sizes[there[tie]])
            facts = left.order[source_fact[again]], right.order[target_fact]
            self._last = pairs, Shared(pair, here, there, tie[again], *facts)
        return self._last[1]

    def agreement(self, source_role: Ints, target_role: Ints) -> Floats:
        """How often a fact in the rarer of two roles is, between linked entities, also a fact in the other."""
        if not len(source_role):
            return np.zeros(0)
        chances = np.minimum(self.chances[0][source_role], self.chances[1][target_role])
        return ((self.together[source_role, target_role] + 0.6) / (chances + 2)).clip(max=1)

    def _certainty(self, facts: Facts, matched: Ints, beliefs: Beliefs) -> Floats:
        of_nodes = group_max(matched, beliefs.probability.astype(np.float32), facts.nodes)
        return np.concatenate([of_nodes, np.ones(len(self.values), np.float32)])

    def _roles_together(self) -> csr_array:
        left, right = self.linked.source_fact, self.linked.target_fact
        roles = self.source.role[left], self.target.role[right]
        return csr_array((self.source.certainty[left], roles), shape=(self.source.roles, self.target.roles))
