"""Redirects, aliases and deprecated terms: other IRIs for the entity that they point to."""

import re
from dataclasses import replace

import numpy as np

from autoalign.core import vocabulary
from autoalign.core.arrays import Ints, Mask, mask_of
from autoalign.core.graph import Graph
from autoalign.core.text import term_name
from autoalign.entities.naming.iris import iri_names
from autoalign.entities.predicates import Naming, namings, worded
from autoalign.entities.stand_ins.rewrites import Rewrite, moved_to_owners, sole_owners, triples, with_predicates
from autoalign.entities.triples import firsts, join

_ALIAS_OF = r"(is )?(an? )?(alias|synonym|abbreviation|(alt|alternat\w+|other|former|variant) (name|label)) (of|for)"
_REDIRECTS_TO = r"(.* )?redirect(s|ed)?( to| target)?"
_REPLACED_BY = r"(.* )?((replaced|superseded) by|merged (in)?to|replacement)|use instead"
_OBSOLETE = re.compile(r"^(obsolete|deprecated)[ _:]+|\s*\((obsolete|deprecated)\)$", re.IGNORECASE)
_MOST_STUB_FACTS = 3  # the pointer, and a page's number or date
_LONGEST_CHAIN = 8


def rewrite(graph: Graph) -> Rewrite:
    """The entity gets the names as synonyms. Where it is the only one meant, it gets the facts too, types apart."""
    graph, (alt_label,) = with_predicates(graph, [vocabulary.ALT_LABEL])
    kinds, is_flag = namings(graph), worded(graph, "(is )?(deprecated|obsolete)")
    pointers = np.concatenate([_redirects(graph, kinds), _replacements(graph, is_flag)])
    owners = _followed(pointers[pointers[:, 0] != pointers[:, 1]])

    real = sole_owners(owners, len(graph.nodes))
    head, predicate, tail = graph.edges.T
    is_own = graph.using(graph.edges, vocabulary.TYPE_PREDICATES) | (tail == graph.node(vocabulary.OBSOLETE_CLASS))
    moves = np.where(real[head] != head, ~is_own, real[tail] != tail) & (real[head] != real[tail])
    edges = triples(real[head[moves]], predicate[moves], real[tail[moves]])
    is_fact = (kinds == Naming.NONE) & ~is_flag & ~np.isin(graph.predicates, vocabulary.REPLACED_BY)
    facts = moved_to_owners(
        graph.attributes[is_fact[graph.attributes[:, 1]]], owners[real[owners[:, 0]] == owners[:, 1]]
    )

    graph, names = _names(graph, owners[:, 0], kinds, alt_label)
    return Rewrite(graph, owners[:, 0], owners, edges, np.concatenate([facts, moved_to_owners(names, owners)]))


def _redirects(graph: Graph, kinds: Ints) -> Ints:
    """Rows of (alias, entity). Outside the standard vocabularies, a node with facts of its own is no alias."""
    size, is_typing = len(graph.nodes), graph.using(graph.edges, vocabulary.TYPE_PREDICATES)
    edges = graph.edges[~is_typing]
    says_so = worded(graph, f"{_ALIAS_OF}|{_REDIRECTS_TO}")[edges[:, 1]]
    is_sole_edge = np.bincount(edges[:, 0], minlength=size)[edges[:, 0]] == 1
    typed_so = _typed_as(graph, "alias|redirect( page)?")[edges[:, 0]] & is_sole_edge
    values = graph.attributes[kinds[graph.attributes[:, 1]] == Naming.NONE]
    is_stub = np.bincount(np.append(edges[:, 0], values[:, 0]), minlength=size) <= _MOST_STUB_FACTS
    return edges[graph.using(edges, vocabulary.REDIRECTS) | ((says_so | typed_so) & is_stub[edges[:, 0]])][:, [0, 2]]


def _replacements(graph: Graph, is_flag: Mask) -> Ints:
    """Rows of (deprecated term, replacement). A ship or a law that another replaced is still itself."""
    edges, attributes, size = graph.edges, graph.attributes, len(graph.nodes)
    flags = attributes[is_flag[attributes[:, 1]]].tolist()
    is_deprecated = _typed_as(graph, "(deprecated|obsolete) (class|property|concept|term)")
    is_deprecated[[node for node, _, literal in flags if graph.values[literal].lower() in ("true", "1")]] = True
    is_deprecated[edges[edges[:, 2] == graph.node(vocabulary.OBSOLETE_CLASS), 0]] = True
    forward = edges[worded(graph, _REPLACED_BY)[edges[:, 1]] | graph.using(edges, vocabulary.EQUIVALENCES)]
    backward = edges[worded(graph, "replaces|supersedes")[edges[:, 1]]]
    implied = np.concatenate([forward[:, [0, 2]], backward[:, [2, 0]]])

    written = attributes[graph.using(attributes, vocabulary.REPLACED_BY)]
    written[:, 2] = [_node_written(graph, graph.values[literal].strip()) for literal in written[:, 2].tolist()]
    stated = np.concatenate([edges[graph.using(edges, vocabulary.REPLACED_BY)], written[written[:, 2] >= 0]])
    rows = np.concatenate([implied[is_deprecated[implied[:, 0]]], stated[:, [0, 2]]])
    is_described = mask_of(np.append(edges[:, 0], attributes[:, 0]), size)
    return rows[is_described[rows[:, 1]]]


def _node_written(graph: Graph, text: str) -> int:
    """OBO gives a replacement as text, such as "GO:0005575"."""
    return max(graph.node(text), graph.node(vocabulary.OBO + text.replace(":", "_")))


def _typed_as(graph: Graph, wording: str) -> Mask:
    typing = graph.edges[graph.using(graph.edges, vocabulary.TYPE_PREDICATES)]
    types = [node for node in np.unique(typing[:, 2]).tolist() if re.fullmatch(wording, term_name(graph.nodes[node]))]
    return mask_of(typing[np.isin(typing[:, 2], types), 0], len(graph.nodes))


def _followed(pointers: Ints) -> Ints:
    """Each alias with the ends of its chains. A cycle has no end, so its nodes are no aliases."""
    reached, ends = pointers, []
    for _ in range(_LONGEST_CHAIN):
        reached = reached[firsts(*reached.T)]
        ends.append(reached[~np.isin(reached[:, 1], pointers[:, 0])])
        row, onward = join(reached[:, 1], pointers[:, 0])
        reached = np.column_stack([reached[row, 0], pointers[onward, 1]])
    owners = np.concatenate(ends)
    return owners[firsts(*owners.T)]


def _names(graph: Graph, aliases: Ints, kinds: Ints, alt_label: int) -> tuple[Graph, Ints]:
    """The aliases' names as rows of synonyms, and the graph with the literals that these need."""
    is_alias, attributes = mask_of(aliases, len(graph.nodes)), graph.attributes
    labels = attributes[is_alias[attributes[:, 0]] & (kinds[attributes[:, 1]] < Naming.GIVEN)]
    from_iris = iri_names(graph, is_alias & ~mask_of(labels[:, 0], len(graph.nodes)))
    texts = [_OBSOLETE.sub("", graph.values[literal]) for literal in labels[:, 2].tolist()] + [*from_iris.values()]
    tags = [graph.tags[literal] for literal in labels[:, 2].tolist()] + [vocabulary.STRING] * len(from_iris)
    nodes = np.append(labels[:, 0], np.fromiter(from_iris, np.int64))
    rows = triples(nodes, alt_label, len(graph.values) + np.arange(len(texts)))
    return replace(graph, values=graph.values + texts, tags=graph.tags + tags), rows
