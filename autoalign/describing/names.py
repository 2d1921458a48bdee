"""Finds what each node is called."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from urllib.parse import unquote

import numpy as np

from autoalign.core.arrays import Ints, Mask, distinct, mask_of, spans
from autoalign.core.graph import Graph
from autoalign.core.text import fold, is_code, local_name, namespace, script, spaced, term_name
from autoalign.core.vocabulary import LABELS

_NAME_WORDS = ("name", "label", "title", "alias", "synonym", "appellation")
_MOST_NAMES = 12
_LONGEST_NAME = 300


@dataclass(frozen=True, eq=False)
class Names:
    """All names, ordered by node, each node's best first."""

    owner: Ints
    text: list[str]
    starts: Ints  # the names of node n are starts[n]:starts[n + 1]
    origins: dict[str, int]  # how many names each predicate, or "IRI", gave
    carriers: Mask  # nodes that exist only to hold another node's name

    @cached_property
    def folded(self) -> list[str]:
        return [fold(name) for name in self.text]

    @cached_property
    def scripts(self) -> Ints:
        """For each node, a bit for each script that it has a name in."""
        bits = np.zeros(len(self.starts) - 1, np.uint16)
        np.bitwise_or.at(bits, self.owner, np.array([1 << script(name) for name in self.text], np.uint16))
        return bits

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.starts)

    def best_of(self, spellings: list[str]) -> list[str]:
        """Each node's best name, from `text` or `folded`; empty where it has none."""
        return [spellings[start] if start < end else "" for start, end in pairwise(self.starts.tolist())]

    def best(self, node: int) -> str | None:
        return self.text[self.starts[node]] if self.starts[node] < self.starts[node + 1] else None


def across_scripts(source: Names, target: Names, sources: Ints, targets: Ints) -> Mask:
    """Which pairs of nodes have names, but none in the same script."""
    left, right = source.scripts[sources], target.scripts[targets]
    return (left & right == 0) & (left > 0) & (right > 0)


def find_names(graph: Graph) -> Names:
    size = len(graph.nodes)
    sounds_like_name = np.array([_sounds_like_name(graph, predicate) for predicate in graph.predicates], bool)
    fits = np.array([0 < len(value.strip()) <= _LONGEST_NAME for value in graph.values], bool)
    short = graph.attributes[fits[graph.attributes[:, 2]]]
    labels = short[_naming_predicates(graph, short, sounds_like_name)[short[:, 1]]]
    borrowed, carriers = _borrow(graph, short, labels, sounds_like_name)

    standard = graph.using(labels, LABELS)
    from_iris = _iri_names(graph, ~mask_of(labels[standard, 0], size))
    if len(labels) + len(borrowed) + len(from_iris) < graph.iri_count / 10:
        labels = short[short[:, 1] == _most_telling_predicate(graph, short)]
        standard = np.zeros(len(labels), bool)
    is_foreign = np.array([tag.startswith("@") and not tag.startswith("@en") for tag in graph.tags], bool)

    rows = np.concatenate([labels, borrowed])
    owner = np.concatenate([rows[:, 0], np.fromiter(from_iris, np.int64)])
    priority = np.concatenate([np.where(standard, 0, 2), np.full(len(borrowed), 6)]) + is_foreign[rows[:, 2]]
    order = np.lexsort((np.concatenate([priority, np.full(len(from_iris), 4)]), owner))
    order = order[np.arange(len(order)) - np.searchsorted(owner[order], owner[order]) < _MOST_NAMES]
    text = [graph.values[literal].strip() for literal in rows[:, 2].tolist()] + list(from_iris.values())
    origins = Counter(graph.predicates[predicate] for predicate in rows[:, 1].tolist()) + Counter(IRI=len(from_iris))
    starts = np.searchsorted(owner[order], np.arange(size + 1))
    return Names(owner[order], [text[at] for at in order.tolist()], starts, dict(origins.most_common()), carriers)


def predicate_name(graph: Graph, predicate: str) -> str:
    """The words of a predicate's IRI, or its label where the IRI is opaque."""
    if is_code(local_name(predicate)) and (node := graph.node(predicate)) >= 0:
        first, last = np.searchsorted(graph.attributes[:, 0], [node, node + 1])
        for _, used, literal in graph.attributes[first:last].tolist():
            if graph.predicates[used] in LABELS:
                return graph.values[literal]
    return term_name(predicate)


def _sounds_like_name(graph: Graph, predicate: str) -> bool:
    return predicate_name(graph, predicate).lower().endswith(_NAME_WORDS)


def _naming_predicates(graph: Graph, attributes: Ints, sounds_like_name: Mask) -> Mask:
    """A predicate whose values mostly repeat, such as a job title, names nothing."""
    uses = np.bincount(attributes[:, 1], minlength=len(graph.predicates))
    standard = np.array([predicate in LABELS for predicate in graph.predicates], bool)
    return standard | (sounds_like_name & (_distinct_values(graph, attributes) > uses / 3))


def _distinct_values(graph: Graph, attributes: Ints) -> Ints:
    width = max(len(graph.values), 1)
    used = distinct(attributes[:, 1].astype(np.int64) * width + attributes[:, 2])
    return np.bincount(used // width, minlength=len(graph.predicates))


def _most_telling_predicate(graph: Graph, attributes: Ints) -> int:
    """With no known word for "name": the predicate that gives most nodes a short wording of their own, or -1."""
    wordy = np.array([sum(map(str.isalpha, value[:100])) > 0.7 * len(value) for value in graph.values], bool)
    variety = _distinct_values(graph, attributes[wordy[attributes[:, 2]]])
    return int(variety.argmax()) if variety.max() > graph.iri_count / 3 else -1


def _borrow(graph: Graph, attributes: Ints, labels: Ints, sounds_like_name: Mask) -> tuple[Ints, Mask]:
    """Follow edges such as hasSynonym to a node with no edges beyond its type, and take its text."""
    size = len(graph.nodes)
    naming = sounds_like_name[graph.edges[:, 1]]
    arrivals = np.bincount(graph.edges[:, 2], minlength=size)
    departures = np.bincount(graph.edges[:, 0], minlength=size)
    texts = np.bincount(attributes[:, 0], minlength=size)
    carriers = mask_of(graph.edges[naming, 2], size) & (arrivals == 1) & (departures <= 1) & (texts > 0) & (texts < 3)
    # A record label is no name, so most of a predicate's objects must be such nodes.
    uses = np.bincount(graph.edges[:, 1], minlength=len(graph.predicates))
    carried = np.bincount(graph.edges[:, 1], carriers[graph.edges[:, 2]], len(graph.predicates))
    hops = graph.edges[naming & carriers[graph.edges[:, 2]] & (carried > 0.8 * uses)[graph.edges[:, 1]]]
    rows = np.concatenate([labels, attributes[~mask_of(labels[:, 0], size)[attributes[:, 0]]]])
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    first, last = (np.searchsorted(rows[:, 0], hops[:, 2], side) for side in ("left", "right"))
    hop, row = spans(first, last - first)
    return np.column_stack([hops[hop, :2], rows[row, 2]]), mask_of(hops[:, 2], size)


def _iri_names(graph: Graph, wanted: Mask) -> dict[int, str]:
    """Names from readable IRIs. A namespace is judged as a whole: among names, "1984" is a name too."""
    names = {}
    for space, members in _namespaces(graph, np.flatnonzero(wanted[: graph.iri_count]).tolist()).items():
        local = [unquote(graph.nodes[node][len(space) :]).rstrip("/#") for node in members]
        sample = local[:: len(local) // 500 + 1]
        stems = {name.rstrip("0123456789") for name in sample}
        readable = sum(map(is_code, sample)) < len(sample) / 2 < len(stems)
        # Where underscores part the words, a hump as in "QuickTime" belongs to the name.
        split_humps = sum("_" in name for name in sample) < len(sample) / 10
        for node, name in zip(members, local, strict=True):
            if (readable or not any(map(str.isdigit, name))) and (words := spaced(name, split_humps)[:_LONGEST_NAME]):
                names[node] = words
    return names


def _namespaces(graph: Graph, nodes: list[int]) -> dict[str, list[int]]:
    spaces: dict[str, list[int]] = {}
    for node in nodes:
        spaces.setdefault(namespace(graph.nodes[node]), []).append(node)
    # A slash within a name, as in "AC/DC", makes a tiny namespace inside a large one.
    for space in sorted(spaces, key=len, reverse=True):
        outer = namespace(space)
        if len(spaces.get(outer, ())) > 50 * len(spaces[space]):
            spaces[outer] += spaces.pop(space)
    return spaces
