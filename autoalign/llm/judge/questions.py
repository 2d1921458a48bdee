"""Describes two entities for a judge. That depends on the graphs alone, so another run finds its verdict cached."""

from dataclasses import dataclass
from itertools import product

from rapidfuzz.fuzz import token_sort_ratio

from autoalign.core.text import fold
from autoalign.entities.entities import Entities
from autoalign.llm.judge.facts import FactSelector

_LONGEST_NAME, _LONGEST_FACT = 160, 100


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
        self._facts = FactSelector(source, target)

    def question(self, source: int, target: int) -> Question:
        names = _telling_names(names_of(self._source, source), names_of(self._target, target))
        are_concepts = _is_concept(self._source, source) and _is_concept(self._target, target)
        # Two hierarchies place one concept differently, so its neighbours serve only to tell namesakes apart.
        names_suffice = are_concepts and all(names) and not are_namesakes(self._source, self._target, source, target)
        facts = ([], []) if names_suffice else self._facts.select(source, target)
        texts = map(_description, names, facts)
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
    details = [f"also: {other}" for other in others if fold(other) != fold(name)]
    details += [_cut(fact, _LONGEST_FACT) for fact in facts]
    return f"{name} ({'; '.join(details)})" if details else name


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"
