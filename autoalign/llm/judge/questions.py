"""What a judge is told of two entities. It rests on the graphs alone, so that another run asks in the same words."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product

import numpy as np
from rapidfuzz.fuzz import token_sort_ratio

from autoalign.core.arrays import Ints, mask_of
from autoalign.core.text import fold
from autoalign.entities.entities import Entities
from autoalign.entities.predicates import predicate_name

_MOST_FACTS = 3
_LONGEST_NAME, _LONGEST_FACT = 160, 100
_LEAST_SHARED = 0.05  # of a predicate's values; timestamps and a graph's own ids fall short of it


@dataclass(frozen=True)
class Question:
    """The ids are never sent to a model."""

    source: str
    target: str
    source_text: str
    target_text: str


class QuestionWriter:
    def __init__(self, source: Entities, target: Entities) -> None:
        self._source, self._target = source, target
        self._facts = _Facts(source), _Facts(target)
        self._facts[0].rank_against(self._facts[1])
        self._facts[1].rank_against(self._facts[0])

    def question(self, source: int, target: int) -> Question:
        names = _telling_names(names_of(self._source, source), names_of(self._target, target))
        are_concepts = _is_concept(self._source, source) and _is_concept(self._target, target)
        # Two hierarchies place one concept differently, so its neighbours serve only to tell namesakes apart.
        names_suffice = are_concepts and all(names) and not are_namesakes(self._source, self._target, source, target)
        texts = (
            _description(own_names, [] if names_suffice else facts.of(node))
            for own_names, facts, node in zip(names, self._facts, (source, target), strict=True)
        )
        return Question(self._source.graph.nodes[source], self._target.graph.nodes[target], *texts)


def names_of(side: Entities, node: int) -> list[str]:
    return side.names.text[side.names.starts[node] : side.names.starts[node + 1]]


def are_namesakes(source: Entities, target: Entities, source_node: int, target_node: int) -> bool:
    return not set(map(fold, names_of(source, source_node))).isdisjoint(map(fold, names_of(target, target_node)))


def _is_concept(side: Entities, node: int) -> bool:
    return bool(side.is_class[node] or side.is_concept[node])


def _telling_names(left: list[str], right: list[str]) -> tuple[list[str], list[str]]:
    """Each entity's best name, and its name that is most like one of the other's."""
    if not left or not right:
        return left[:1], right[:1]
    closest = max(product(left, right), key=lambda names: token_sort_ratio(*names, processor=fold))
    return [left[0], closest[0]], [right[0], closest[1]]


def _description(names: list[str], facts: list[str]) -> str:
    name, *others = [_cut(name.replace("_", " "), _LONGEST_NAME) for name in names] or ["unnamed"]
    details = [f"also: {other}" for other in others if fold(other) != fold(name)] + facts
    return f"{name} ({'; '.join(details)})" if details else name


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"


class _Facts:
    """A graph's values and named neighbours, as rows of (node, role, text). A role is a predicate or its inverse."""

    def __init__(self, side: Entities) -> None:
        graph = side.graph
        self._texts = graph.values + side.names.best_of(side.names.text)
        self._roles = [predicate_name(graph, predicate) for predicate in graph.predicates]
        self._roles += [f"is {words} of" for words in self._roles]
        values = graph.attributes[~graph.using(graph.attributes, side.names.origins)]
        is_telling = (side.names.counts > 0) & ~side.is_standard
        outgoing = graph.edges[is_telling[graph.edges[:, 2]]]
        # An entity that states nothing itself is known by those that point to it.
        states_nothing = ~mask_of(np.append(values[:, 0], outgoing[:, 0]), side.size) & ~side.is_class
        incoming = graph.edges[is_telling[graph.edges[:, 0]] & states_nothing[graph.edges[:, 2]], ::-1]
        edges = np.concatenate([outgoing, incoming + np.array([0, len(graph.predicates), 0])])
        rows = np.concatenate([values, edges + np.array([0, 0, len(graph.values)])])
        self._rows: Ints = rows[np.argsort(rows[:, 0], kind="stable")]
        self._wordings: dict[int, set[str]] = defaultdict(set)
        for role, text in np.unique(rows[:, 1:], axis=0).tolist():
            self._wordings[role].add(self._texts[text].casefold())
        self._shared: dict[int, int] = {}

    def rank_against(self, other: "_Facts") -> None:
        """A role tells the more, the more of its values the other graph has too."""
        theirs = set().union(*other._wordings.values())
        for role, wordings in self._wordings.items():
            if (shared := len(wordings & theirs)) >= _LEAST_SHARED * len(wordings):
                self._shared[role] = shared

    def of(self, node: int) -> list[str]:
        first, last = np.searchsorted(self._rows[:, 0], [node, node + 1])
        text_of = {role: self._texts[text] for _, role, text in self._rows[first:last].tolist()}
        telling = sorted(text_of.keys() & self._shared.keys(), key=lambda role: (-self._shared[role], role))
        return [_cut(f"{self._roles[role]}: {text_of[role]}", _LONGEST_FACT) for role in telling[:_MOST_FACTS]]
