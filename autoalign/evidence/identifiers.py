"""Evidence from links that the graphs state, and from IRIs that both use."""

from collections.abc import Mapping

import numpy as np

from autoalign.core.arrays import Floats, Ints, Mask, find, group_max, number, numbering
from autoalign.core.components import component_labels
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.entities.shared_iris import is_global, mere_mentions, shared_iris, stated_pairs
from autoalign.entities.triples import join
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import BuiltInEvidence

_STATED = 100.0  # log-odds: enough to beat a namesake that agrees in everything
_SAME_IRI = 14.0  # nobody vouches for it: two exports may number their records alike
_MOST_PAIRS_OF_A_CHAIN = 50  # an IRI that more are said to be the same as identifies none of them


class Identifiers(BuiltInEvidence):
    name, weight = "identifiers", _STATED
    description = "A link that either graph states, directly or through other IRIs, or one IRI in both graphs."
    refitted = False

    def __init__(self, materials: Materials) -> None:
        source, target = materials.source, materials.target
        stated, shared = stated_pairs(source, target), shared_iris(source, target)
        chained, rivals = _chained(source, target)
        is_open = ~np.isin(chained.source, stated.source) & ~np.isin(chained.target, stated.target)
        chained, rivals = chained[is_open], rivals[is_open]
        self._pairs = Pairs.union(stated, shared, chained)
        scores = np.concatenate([np.ones(len(stated)), np.full(len(shared), _SAME_IRI / _STATED), 1 / rivals])
        self._scores = group_max(find(self._pairs.keys, (stated + shared + chained).keys), scores, len(self._pairs))

    def score(self, pairs: Pairs) -> Floats:
        return np.append(self._scores, np.nan)[find(self._pairs.keys, pairs.keys)]

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        return self._pairs[np.isin(self._pairs.source, sources) & np.isin(self._pairs.target, targets)]


def are_identified(scores: Mapping[str, Floats], size: int) -> Mask:
    """Which of the compared pairs this evidence speaks for. No look-alike has the same IRI or a stated link."""
    return scores.get(Identifiers.name, np.zeros(size)) > 0


def _chained(source: Entities, target: Entities) -> tuple[Pairs, Ints]:
    """The pairs that a chain of stated links joins, and how many pairs each one's chain joins."""
    # Vertices are the source's nodes, then the target's, then the IRIs that links name.
    table, first_iri = numbering(), source.size + target.size
    sides = (source, 0), (target, source.size)
    starts: list[Ints] = []
    ends: list[Ints] = []
    for side, first in sides:
        links = [(node, iri) for node, iri in side.stated_links if is_global(iri)]
        starts.append(first + np.array([node for node, _ in links], np.int64))
        ends.append(first_iri + number((iri for _, iri in links), table))
    for side, first in sides:
        nodes = side.nodes_of(table)
        starts.append(first + nodes[nodes >= 0])
        ends.append(first_iri + np.flatnonzero(nodes >= 0))
    size = first_iri + len(table)
    group = component_labels(np.concatenate(starts), np.concatenate(ends), size)

    left, right = (
        np.flatnonzero(side.matchable & ~is_mention)
        for side, is_mention in zip((source, target), mere_mentions(source, target), strict=True)
    )
    left_group, right_group = group[left], group[source.size + right]
    sizes = (np.bincount(left_group, minlength=size) * np.bincount(right_group, minlength=size))[left_group]
    few = sizes <= _MOST_PAIRS_OF_A_CHAIN
    here, there = join(left_group[few], right_group)
    return Pairs(left[few][here], right[there]), sizes[few][here]
