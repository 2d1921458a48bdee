"""Each entity's candidates, and why it has no link."""

from operator import itemgetter

import numpy as np

from autoalign.core.arrays import mask_of
from autoalign.errors import some_of
from autoalign.result.alignment import Alignment

SIDES = ("source", "target")
_RUNNERS_UP = 3
_LEAST_TENTHS = 3  # of log-odds


class Ranking:
    """For the entities at one end of the links: 0 for the source, 1 for the target."""

    def __init__(self, result: Alignment, end: int) -> None:
        found = result.candidates
        self._result, self._end, self._side = result, end, (result.source, result.target)[end]
        self._ends = found.pairs.source, found.pairs.target
        self._is_link = mask_of(result.linked_rows, len(found.pairs))
        # Within one graph a pair is listed once, so an entity may be at either end.
        places = (0, 1) if result.source is result.target else (end,)
        owners = np.concatenate([self._ends[place] for place in places])
        rows = np.tile(np.arange(len(found.pairs)), len(places))
        order = np.lexsort((-found.score[rows], -found.confidence[rows], owners))
        self._rows, self._starts = rows[order], np.searchsorted(owners[order], np.arange(self._side.size + 1))

    def links(self, node: int) -> list[int]:
        """Rows of the candidates, the best first."""
        rows = self._rows[self._starts[node] : self._starts[node + 1]]
        return list(rows[self._is_link[rows]].tolist())

    def runners_up(self, node: int) -> list[int]:
        rows = self._rows[self._starts[node] : self._starts[node + 1]]
        return list(rows[~self._is_link[rows]][:_RUNNERS_UP].tolist())

    def partner(self, node: int, row: int) -> int:
        here, there = self._ends[self._end][row], self._ends[1 - self._end][row]
        return int(there if here == node else here)

    def why_unlinked(self, node: int) -> str:
        result = self._result
        if not result.eligible[self._end][node]:
            return self._why_ineligible(node)
        confidences = result.candidates.confidence[self.runners_up(node)].tolist()
        if not confidences:
            return "no candidate is left that shares a name, a value or a linked neighbour with it"
        best, *others = confidences
        if result.has_probabilities and max(others, default=0) > max(best / 2, 0.1):
            return "the evidence cannot tell its best candidates apart"
        if best < result.threshold:
            return f"its best candidate has confidence {best:.2f}, below the threshold of {result.threshold:g}"
        return "its best candidate has a better match"

    def _why_ineligible(self, node: int) -> str:
        side, name = self._side, SIDES[self._end]
        if not side.is_present[node] and (kind := side.stand_ins.kind_of(node)):
            owners = [f"{side.label(owner)} <{side.graph.nodes[owner]}>" for owner in side.stand_ins.owners_of(node)]
            return f"it is {kind}" + (f", and stands for {some_of(owners)}" if owners else "")
        if self._result.settings[f"{name}_types"]:
            return f"it is outside --{name}-type, or not an entity to link"
        return "it is not an entity to link, but a schema term, a page, or an IRI that this graph only mentions"


def model_verdict(result: Alignment, row: int) -> str | None:
    pairs = result.candidates.pairs
    return result.judgement.line(pairs.source.item(row), pairs.target.item(row)) if result.judgement else None


def weightiest(result: Alignment, row: int) -> list[tuple[str, float]]:
    """The kinds of evidence that count for or against a candidate, from most for to most against."""
    tenths = {name: round(10 * column.item(row)) for name, column in result.candidates.evidence.items()}
    weighty = [(name, amount / 10) for name, amount in tenths.items() if abs(amount) >= _LEAST_TENTHS]
    return sorted(weighty, key=itemgetter(1), reverse=True)
