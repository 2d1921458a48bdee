"""Why an entity has the partner that it has, or none."""

from collections.abc import Iterator

from autoalign.core.printing import printable
from autoalign.errors import AutoAlignError, some_of
from autoalign.result.alignment import Alignment
from autoalign.review.comparison import AGREES, DIFFERS, Comparer
from autoalign.review.facts import Fact, shortened
from autoalign.review.rankings import SIDES, Ranking, Reasons

_MOST_FACTS, _MOST_RIVALS, _LONGEST_TEXT = 8, 3, 200


def explain(result: Alignment, iri: str) -> str:
    """The partner and the runners-up of an entity of either graph, with the facts for and against each."""
    sides = [result.source] if result.source is result.target else [result.source, result.target]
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
    explainer = _Explainer(result)
    return "\n\n".join("\n".join(map(printable, explainer.lines(*place))) for place in sorted(found))


class _Explainer:
    def __init__(self, result: Alignment) -> None:
        self._result, self._comparer = result, Comparer(result)
        self._rankings = Ranking(result, 0), Ranking(result, 1)
        self._reasons_of = Reasons(result)
        self._is_one_graph = result.source is result.target

    def lines(self, end: int, node: int) -> Iterator[str]:
        ranking = self._rankings[end]
        yield self._entity(end, node) + ("" if self._is_one_graph else f", in the {SIDES[end]}")
        if not ranking.links(node):
            yield f"Not linked: {ranking.why_unlinked(node)}."
        rejected = self._result.rejected.source, self._result.rejected.target
        for place in (0, 1) if self._is_one_graph else (end,):
            for other in rejected[1 - place][rejected[place] == node]:
                yield f"You rejected {self._entity(1 - place, other)}."
        for title, rows in (("Partner", ranking.links(node)), ("Runner-up", ranking.runners_up(node))):
            for row in rows:
                other = ranking.partner(node, row)
                yield ""
                yield f"{title}: {self._entity(1 - end, other)}"
                yield from self._reasons(row, 1 - end, other)
                yield from self._facts(row, node)

    def _reasons(self, row: int, end: int, candidate: int) -> Iterator[str]:
        confidence, ranking = self._result.candidates.confidence[row], self._rankings[end]
        yield "  accepted by you" if confidence == 1 else f"  confidence {confidence:.4f}"
        for link in [link for link in ranking.links(candidate) if link != row][:_MOST_RIVALS]:
            yield f"  linked to {self._entity(1 - end, ranking.partner(candidate, link))}"
        pair = self._result.candidates.pairs.source.item(row), self._result.candidates.pairs.target.item(row)
        if verdict := self._reasons_of.model_verdict(*pair):
            yield f"  {verdict}"
        if evidence := self._reasons_of.evidence(*pair, row):
            yield "  log-odds: " + ", ".join(f"{name} {amount:+.1f}" for name, amount in evidence)

    def _facts(self, row: int, node: int) -> Iterator[str]:
        pairs = self._result.candidates.pairs
        nodes = pairs.source.item(row), pairs.target.item(row)
        marks = self._comparer.marks(*nodes)
        both = [list(zip(self._comparer.facts(end, nodes[end]), marks[end], strict=True)) for end in (0, 1)]
        sides = SIDES
        if self._is_one_graph:
            sides = ("this ", "other") if pairs.source[row] == node else ("other", "this ")
        for heading, wanted in (("for", AGREES), ("against", DIFFERS)):
            listed = [[fact for fact, mark in marked if mark == wanted] for marked in both]
            yield f"  {heading}:" + ("" if any(listed) else " no facts")
            for side, facts in zip(sides, listed, strict=True):
                yield from _fact_lines(side, facts)

    def _entity(self, end: int, node: int) -> str:
        side = (self._result.source, self._result.target)[end]
        return f"{self._comparer.describers[end].name(node)} <{side.graph.nodes[node]}>"


def _fact_lines(side: str, facts: list[Fact]) -> Iterator[str]:
    yield from (f"    {side}  {fact.predicate}: {shortened(fact.text, _LONGEST_TEXT)}" for fact in facts[:_MOST_FACTS])
    if len(facts) > _MOST_FACTS:
        yield f"    {side}  and {len(facts) - _MOST_FACTS} more"
