"""Nodes between an entity and one of its values, as in Wikibase."""

import numpy as np

from autoalign.core import vocabulary
from autoalign.core.arrays import Ints, Mask, mask_of, number, numbering
from autoalign.core.graph import Graph
from autoalign.core.text import local_name
from autoalign.core.vocabulary import WIKIBASE
from autoalign.entities.predicates import Naming, namings, nearly_always, worded
from autoalign.entities.stand_ins.rewrites import Rewrite, moved_to_owners, triples
from autoalign.entities.triples import firsts, join

_MOST_VALUES = 5  # more of one kind for each owner make a series of observations, which are entities


def rewrite(graph: Graph) -> Rewrite:
    """The entity gets the value and its qualifiers, but no rank or reference, and nothing of a deprecated statement."""
    edges, size = graph.edges, len(graph.nodes)
    ranks = edges[graph.using(edges, [WIKIBASE + "rank"])]
    is_known = mask_of(ranks[:, 0], size) | _typed(graph, vocabulary.STATEMENT_TYPES)
    is_value = worded(graph, "(has )?value")
    hops = np.concatenate([edges[is_known[edges[:, 2]]], _hops_by_shape(graph, is_value)])
    details = edges[_typed(graph, vocabulary.STATEMENT_DETAIL_TYPES)[edges[:, 2]]]
    owners = np.concatenate([hops, details])[:, [2, 0]]
    hops = hops[~np.isin(hops[:, 2], ranks[ranks[:, 2] == graph.node(WIKIBASE + "DeprecatedRank"), 0])]
    bookkeeping = [vocabulary.RDF + "type", WIKIBASE + "rank", vocabulary.DERIVED_FROM, *vocabulary.LABELS]
    keeps_predicate = ~is_value & ~np.isin(graph.predicates, bookkeeping)

    def facts(rows: Ints) -> Ints:
        values = rows[is_value[rows[:, 1]]]
        hop, value = join(hops[:, 2], values[:, 0])
        direct = triples(hops[hop, 0], hops[hop, 1], values[value, 2])
        return np.concatenate([direct, moved_to_owners(rows[keeps_predicate[rows[:, 1]]], hops[:, [2, 0]])])

    return Rewrite(
        graph, np.append(owners[:, 0], np.flatnonzero(is_known)), owners, facts(edges), facts(graph.attributes)
    )


def _typed(graph: Graph, types: tuple[str, ...]) -> Mask:
    typing = graph.edges[graph.using(graph.edges, [vocabulary.RDF + "type"])]
    return mask_of(typing[np.isin(typing[:, 2], list(map(graph.node, types))), 0], len(graph.nodes))


def _hops_by_shape(graph: Graph, is_value: Mask) -> Ints:
    """Edges to statement nodes that no vocabulary marks as such.

    Such a node has no name and one incoming edge. It holds a "value", or a predicate with that edge's local name.
    """
    edges, size = graph.edges, len(graph.nodes)
    is_named = mask_of(graph.attributes[namings(graph)[graph.attributes[:, 1]] != Naming.NONE, 0], size)
    is_private = (np.bincount(edges[:, 2], minlength=size) == 1) & ~is_named
    is_hop = nearly_always(is_private[edges[:, 2]], edges[:, 1]) & ~graph.using(edges, vocabulary.TYPE_PREDICATES)
    hops = edges[is_hop]
    rows = np.concatenate([edges, graph.attributes])
    arrival = np.full(size, -1)
    arrival[hops[:, 2]] = hops[:, 1]
    before, after = arrival[rows[:, 0]], rows[:, 1]
    called = number(map(local_name, graph.predicates), numbering())
    holds = (before >= 0) & (before != after) & (is_value[after] | (called[before] == called[after]))
    # Where entities have such a predicate too, it marks no statement.
    holders = mask_of(rows[nearly_always(holds, after), 0], size)
    hops = edges[nearly_always(is_hop & holders[edges[:, 2]], edges[:, 1])]
    uses = np.bincount(hops[:, 1])
    users = np.bincount(hops[firsts(hops[:, 0], hops[:, 1]), 1])
    return hops[(uses <= _MOST_VALUES * users)[hops[:, 1]]]
