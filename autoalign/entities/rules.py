"""Which pairs may be linked at all."""

from dataclasses import dataclass

import numpy as np

from autoalign.core.arrays import Ints, Mask, mask_of
from autoalign.core.pairs import Pairs
from autoalign.entities.agreements import Agreement
from autoalign.entities.entities import Entities
from autoalign.entities.shared_iris import mere_mentions
from autoalign.settings import Settings

Masks = tuple[Mask, Mask]  # one for the source's nodes, one for the target's

MANY_PARTNERS = {
    "one-to-one": (False, False),
    "one-to-many": (True, False),
    "many-to-one": (False, True),
    "many-to-many": (True, True),
}


@dataclass(frozen=True, eq=False)
class Rules:
    matchable: Masks  # these take part, if only to pass evidence on
    linkable: Masks  # these may be in a link
    reserved: Masks  # these are matched only with each other
    properties: Masks  # and so are these
    classes: Masks  # none of these is matched with
    individuals: Masks  # one of these
    # Whether a source node may have several partners, and whether a target node may; None where that is to be found.
    many_partners: tuple[bool, bool] | None
    within_one_graph: bool
    accepted: Pairs
    rejected: Pairs
    agreements: tuple[Agreement, ...] = ()
    share: float = 1.0  # of the whole graphs, where these are a shard

    def allow(self, pairs: Pairs) -> Mask:
        """Which of the pairs are open to question: the user has decided neither them nor their ends."""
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
    """The same `Entities` as source and target asks for its duplicates."""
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
