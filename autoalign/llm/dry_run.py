"""Counts what a run would ask of a model, and asks nothing."""

from collections.abc import Iterator, Sequence

from autoalign.llm.judge.judges import Judge, Verdict
from autoalign.llm.judge.questions import Question
from autoalign.llm.type_matching import ChatTypeMatcher, NamePairs, TypeQuestion

_BYTES_A_TOKEN = 3.5  # only the provider knows its tokens


class DryRun(Judge):
    """Stands in for both the type matcher and the judge."""

    name = "a dry run"

    def __init__(self, type_matcher: ChatTypeMatcher, judge: Judge) -> None:
        self._type_matcher, self._judge = type_matcher, judge
        self._on_types: list[str] = []
        self._on_links: list[str] = []

    def answers(self, questions: Sequence[TypeQuestion]) -> Iterator[NamePairs]:
        """Where the cache has no answer, types of equal names are paired."""
        for question in questions:
            if (pairs := self._type_matcher.cached(question)) is None:
                self._on_types.append(question.prompt)
                pairs = [(name, name) for name in question.source_types if name in question.target_types]
            yield pairs

    def verdicts(self, questions: Sequence[Question]) -> Iterator[Verdict]:
        self._on_links += self._judge.requests(questions)
        return iter(())

    def note(self) -> str:
        tokens = sum(len(text.encode()) for text in self._on_types + self._on_links) / _BYTES_A_TOKEN
        where = f"at {self._judge.destination}" if self._judge.destination else "on this machine"
        return (
            f"Dry run: nothing was sent. Requests to {self._judge.name} {where}: "
            f"{len(self._on_types):,} with the names of types and {len(self._on_links):,} with entities' names and "
            f"facts, about {tokens:,.0f} tokens in all, without the replies."
        )
