"""Which pairs may be linked at all."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Ints, Mask, incidence, mask_of, numbering
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.entities.hints import check_fields, predicates_called
from autoalign.entities.shared_iris import mere_mentions
from autoalign.settings import Settings

Masks = tuple[Mask, Mask]  # one for the source's nodes, one for the target's

MANY_PARTNERS = {
    "one-to-one": (False, False),
    "one-to-many": (True, False),
    "many-to-one": (False, True),
    "many-to-many": (True, True),
}


class Agreement:
    """Two fields that must agree, given as "FIELD" or "SOURCE_FIELD=TARGET_FIELD". A missing value agrees."""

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


@dataclass(frozen=True, eq=False)
class Rules:
    matchable: Masks  # these are compared
    linkable: Masks  # these may be in a link
    reserved: Masks  # these are matched only with each other
    properties: Masks  # and so are these
    classes: Masks
    individuals: Masks  # these are never matched with classes
    # Whether a source node may have several partners, and whether a target node may; None where that is to be found.
    many_partners: tuple[bool, bool] | None
    within_one_graph: bool
    accepted: Pairs
    rejected: Pairs
    agreements: tuple[Agreement, ...] = ()
    share: float = 1.0  # of the whole graphs, where these are a shard

    def allow(self, pairs: Pairs) -> Mask:
        """Which pairs may be candidates: their kinds fit, their fields agree, and the user has not decided them."""
        source, target = self._free(self.matchable, self.accepted)
        alike = self.reserved[0][pairs.source] == self.reserved[1][pairs.target]
        alike &= self.properties[0][pairs.source] == self.properties[1][pairs.target]
        alike &= ~(self.classes[0][pairs.source] & self.individuals[1][pairs.target])
        alike &= ~(self.individuals[0][pairs.source] & self.classes[1][pairs.target])
        if self.within_one_graph:
            alike &= pairs.source != pairs.target
        for agreement in self.agreements:
            alike &= agreement.holds(pairs)
        return source[pairs.source] & target[pairs.target] & alike & ~pairs.among(self.accepted + self.rejected)

    def can_link(self, pairs: Pairs) -> Mask:
        return self.linkable[0][pairs.source] & self.linkable[1][pairs.target]

    def open_nodes(self, among: Masks, settled: Pairs | None = None) -> tuple[Ints, Ints]:
        """The nodes that may still get a partner."""
        source, target = self._free(among, self.accepted + (settled or Pairs()))
        return np.flatnonzero(source), np.flatnonzero(target)

    def _free(self, among: Masks, links: Pairs) -> Masks:
        source, target = (
            nodes if may_have_many else nodes & ~mask_of(linked, len(nodes))
            for nodes, linked, may_have_many in zip(
                among, links.ends, self.many_partners or (False, False), strict=True
            )
        )
        return source, target


def make_rules(source: Entities, target: Entities, settings: Settings, accepted: Pairs, rejected: Pairs) -> Rules:
    """Give the same `Entities` as source and target to find its duplicates."""
    mentions = mere_mentions(source, target)
    limited_both = bool(settings.source_types and settings.target_types)
    sides = []
    for side, is_mention, types in (
        (source, mentions[0], settings.source_types),
        (target, mentions[1], settings.target_types),
    ):
        matchable = side.matchable & ~is_mention
        wanted = side.of_types(types) if types else np.ones(side.size, bool)
        sides.append((matchable, matchable & side.linkable & wanted, wanted & limited_both))
    matchable_nodes, linkable, reserved = zip(*sides, strict=True)
    return Rules(
        matchable=matchable_nodes,
        linkable=linkable,
        reserved=reserved,
        properties=(source.is_property, target.is_property),
        classes=(source.is_class, target.is_class),
        individuals=(source.is_individual, target.is_individual),
        many_partners=(True, True) if source is target else MANY_PARTNERS.get(settings.cardinality),
        within_one_graph=source is target,
        accepted=accepted,
        rejected=rejected,
        agreements=tuple(Agreement(hint, source, target) for hint in settings.must_agree),
    )
