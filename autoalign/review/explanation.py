"""Why an entity has the partner that it has, or none."""

from collections.abc import Iterator

import numpy as np

from autoalign.core.arrays import mask_of
from autoalign.errors import AutoAlignError, some_of
from autoalign.printing import printable
from autoalign.result.alignment import Alignment
from autoalign.review.facts import Comparer, Fact

_RUNNERS_UP, _MOST_FACTS = 3, 8
_SIDES = ("source", "target")


def explain(result: Alignment, iri: str) -> str:
    """The partner and the runners-up of an entity of either graph, with the facts for and against each."""
    sides = result.source, result.target
    spellings = iri, iri.strip().removeprefix("<").removesuffix(">")
    found = {(end, node) for end, side in enumerate(sides) for node in map(side.graph.node, spellings) if node >= 0}
    if not found:
        named = [
            side.graph.nodes[node]
            for side in sides
            for node, name in zip(side.names.owner, side.names.text, strict=True)
            if name.casefold() == iri.casefold()
        ]
        raise AutoAlignError(
            f"neither graph has the IRI {iri}" + (f"; that is the name of {some_of(named)}" if named else "")
        )
    comparer = Comparer(result)
    return "\n\n".join(
        "\n".join(map(printable, _Explanation(result, comparer, *place).lines())) for place in sorted(found)
    )


def weightiest(result: Alignment, row: int) -> list[tuple[str, float]]:
    """The kinds of evidence that count for or against a candidate, from most for to most against."""
    amounts = ((name, round(float(column[row]), 1)) for name, column in result.candidates.evidence.items())
    return sorted((item for item in amounts if abs(item[1]) >= 0.3), key=lambda item: -item[1])


class _Explanation:
    def __init__(self, result: Alignment, comparer: Comparer, end: int, node: int) -> None:
        self._result, self._comparer, self._end, self._node = result, comparer, end, node
        self._ends = result.candidates.pairs.source, result.candidates.pairs.target
        self._confidence = result.candidates.confidence
        self._linked = mask_of(result.linked_rows, len(self._confidence))

    def lines(self) -> Iterator[str]:
        rows = np.flatnonzero(self._ends[self._end] == self._node)
        ranked = rows[np.lexsort((-self._result.candidates.score[rows], -self._confidence[rows]))].tolist()
        partners, others = (
            [row for row in ranked if self._linked[row]],
            [row for row in ranked if not self._linked[row]],
        )
        yield f"{self._entity(self._end, self._node)}, in the {_SIDES[self._end]}"
        if not partners:
            yield f"Not linked: {self._why_unlinked(others)}."
        rejected = self._result.rejected.source, self._result.rejected.target
        for other in rejected[1 - self._end][rejected[self._end] == self._node]:
            yield f"You rejected {self._entity(1 - self._end, other)}."
        for title, listed in (("Partner", partners), ("Runner-up", others[:_RUNNERS_UP])):
            for row in listed:
                yield from self._candidate(title, row)

    def _why_unlinked(self, ranked: list[int]) -> str:
        stand_ins = (self._result.source, self._result.target)[self._end].stand_ins
        if kind := stand_ins.kind_of(self._node):
            owners = [self._entity(self._end, owner) for owner in stand_ins.owners_of(self._node)]
            return f"it is {kind}" + (f", and stands for {some_of(owners)}" if owners else "")
        if not self._result.eligible[self._end][self._node]:
            if self._result.settings[f"{_SIDES[self._end]}_types"]:
                return f"it is outside --{_SIDES[self._end]}-type, or not an entity to link"
            return "it is not an entity to link, but a schema term, a page, or an IRI that this graph only mentions"
        if not ranked:
            return "no candidate is left that shares a name, a value or a linked neighbour with it"
        confidence, threshold = self._confidence[ranked[0]], self._result.threshold
        if (
            len(ranked) > 1
            and self._result.has_probabilities
            and self._confidence[ranked[1]] > max(confidence / 2, 0.1)
        ):
            return "the evidence cannot tell its best candidates apart"
        if confidence < threshold:
            return f"its best candidate has confidence {confidence:.2f}, below the threshold of {threshold:g}"
        return "its best candidate has a better match"

    def _candidate(self, title: str, row: int) -> Iterator[str]:
        other = self._ends[1 - self._end][row]
        yield ""
        yield f"{title}: {self._entity(1 - self._end, other)}"
        yield "  accepted by you" if self._confidence[row] == 1 else f"  confidence {self._confidence[row]:.4f}"
        for taken in np.flatnonzero(self._linked & (self._ends[1 - self._end] == other))[:3]:
            if taken != row:
                yield f"  linked to {self._entity(self._end, self._ends[self._end][taken])}"
        if evidence := weightiest(self._result, row):
            yield "  log-odds: " + ", ".join(f"{name} {amount:+.1f}" for name, amount in evidence)
        both = self._comparer.compare(self._ends[0][row], self._ends[1][row])
        for heading, verdict in (("for", "agrees"), ("against", "differs")):
            listed = [[fact for fact in facts if fact.verdict == verdict] for facts in both]
            yield f"  {heading}:" + ("" if any(listed) else " no facts")
            for side, facts in zip(_SIDES, listed, strict=True):
                yield from _fact_lines(side, facts)

    def _entity(self, end: int, node: int) -> str:
        describer, side = ((self._comparer.source, self._result.source), (self._comparer.target, self._result.target))[
            end
        ]
        return f"{describer.name(node)} <{side.graph.nodes[node]}>"


def _fact_lines(side: str, facts: list[Fact]) -> Iterator[str]:
    yield from (f"    {side}  {fact.predicate}: {fact.text}" for fact in facts[:_MOST_FACTS])
    if len(facts) > _MOST_FACTS:
        yield f"    {side}  and {len(facts) - _MOST_FACTS} more"
