"""Nodes that hold another node's name or definition, as in SKOS-XL."""

import numpy as np

from autoalign.core.arrays import Ints, Mask, group_max, mask_of
from autoalign.core.graph import Graph
from autoalign.core.vocabulary import (
    ALT_LABEL,
    HAS_DEFINITION,
    INEXACT_SYNONYMS,
    LITERAL_FORM,
    SYNONYMS,
    TYPE_PREDICATES,
)
from autoalign.entities.predicates import Naming, are_wordy, distinct_values, namings, nearly_always, worded
from autoalign.entities.stand_ins.rewrites import Rewrite, triples, with_predicates
from autoalign.entities.triples import join

_TEXT_WORDS = r"(.* )?(value|text|string|form|content|written rep)"


def rewrite(graph: Graph) -> Rewrite:
    """The owner gets the text. The node's date or status is true of the label alone, and is left behind."""
    graph, (alt_label,) = with_predicates(graph, [ALT_LABEL])
    kinds, edges = namings(graph), graph.edges
    is_known = mask_of(graph.attributes[graph.using(graph.attributes, [LITERAL_FORM]), 0], len(graph.nodes))
    to_known = is_known[edges[:, 2]] & ~is_known[edges[:, 0]]
    hops = edges[to_known | _lead_to_holders(graph, kinds)]
    names_nothing = is_known[hops[:, 2]] & (kinds[hops[:, 1]] == Naming.NONE)
    hop_predicate = np.where(names_nothing, alt_label, hops[:, 1])

    texts = _texts(graph, hops[:, 2], kinds)
    hop, text = join(hops[:, 2], texts[:, 0])
    is_part = np.isin(kinds[texts[text, 1]], [Naming.GIVEN, Naming.MIDDLE, Naming.FAMILY])
    attributes = triples(hops[hop, 0], np.where(is_part, texts[text, 1], hop_predicate[hop]), texts[text, 2])
    owners = hops[hop][:, [2, 0]]
    ownerless = np.flatnonzero(is_known | _orphaned_labels(graph, owners))
    return Rewrite(graph, np.append(owners[:, 0], ownerless), owners, edges[:0], attributes)


def _orphaned_labels(graph: Graph, owners: Ints) -> Mask:
    """Label nodes whose entity an extract left out: they have one value and no edge.

    Such nodes are taken for labels only if more label nodes look like that, and all their entities have types.
    """
    size, edges = len(graph.nodes), graph.edges
    is_typed = mask_of(edges[graph.using(edges, TYPE_PREDICATES), 0], size)
    facts = np.bincount(graph.attributes[:, 0], minlength=size)
    is_loose = (facts == 1) & ~mask_of(edges[:, [0, 2]].ravel(), size)
    labels_look_so = np.count_nonzero(~is_typed[owners[:, 0]] & (facts[owners[:, 0]] == 1)) > is_loose.sum()
    return is_loose & labels_look_so & is_typed[owners[:, 1]].all()


def _lead_to_holders(graph: Graph, kinds: Ints) -> Mask:
    """Which edges, such as hasSynonym, lead to a node that only holds a text."""
    size, attributes = len(graph.nodes), graph.attributes
    head, predicate, tail = graph.edges.T
    arrivals = np.bincount(tail, minlength=size)[tail]
    departures = np.bincount(head[~graph.using(graph.edges, TYPE_PREDICATES)], minlength=size)[tail]
    texts = np.bincount(attributes[:, 0], minlength=size)[tail]
    is_named = mask_of(attributes[kinds[attributes[:, 1]] < Naming.GIVEN, 0], size)
    is_bare = (departures == 0) & (texts < 3)

    # Between two named nodes, "label" may be a record label, and facts of its own make the second an entity.
    may_be_entity = is_named[head] & is_named[tail]
    may_be_entity &= ~is_bare | (worded(graph, ".*label") & (kinds != Naming.SYNONYM))[predicate]
    fits = (kinds[predicate] != Naming.NONE) & (arrivals == 1) & (departures <= 2) & (texts > 0) & ~may_be_entity
    is_standard = graph.using(graph.edges, [*SYNONYMS, *INEXACT_SYNONYMS, HAS_DEFINITION]) & is_bare
    return is_standard | nearly_always(fits, predicate)


def _texts(graph: Graph, holders: Ints, kinds: Ints) -> Ints:
    """The holders' names, or else what each has under the predicate that is likeliest to hold a wording."""
    rows = graph.attributes[np.isin(graph.attributes[:, 0], holders)]
    merit = distinct_values(graph, rows[are_wordy(graph, rows[:, 2])]).astype(float)
    merit[worded(graph, _TEXT_WORDS)] = len(rows) + 1
    merit[kinds != Naming.NONE] = len(rows) + 2
    merit[np.isin(graph.predicates, [LITERAL_FORM])] = len(rows) + 3
    best = group_max(rows[:, 0], merit[rows[:, 1]], len(graph.nodes))[rows[:, 0]]
    return rows[(merit[rows[:, 1]] == best) & (best > 0)]
