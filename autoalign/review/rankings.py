"""Each entity's candidates in order, the evidence on each, and why an entity has no link."""

from enum import IntEnum
from functools import cached_property
from operator import itemgetter

import numpy as np

from autoalign.core.arrays import Ints, mask_of, starts_of
from autoalign.errors import some_of
from autoalign.result.alignment import Alignment

SIDES = ("source", "target")
_RUNNERS_UP = 3
_LEAST_SHOWN = 0.25  # log-odds
OTHERS = "others"  # the sum of the smaller terms
_LEAST_TIED = 0.1  # the confidence below which two like candidates are both just unlikely


class Cause(IntEnum):
    """Why an entity has no link. The page shows these names."""

    NO_CANDIDATE = 0
    TIE = 1
    BELOW_THRESHOLD = 2
    PARTNER_TAKEN = 3


class Ranking:
    """The candidates of the entities at one end of the links: 0 for the source, 1 for the target."""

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
        self._rows, self._starts = rows[order], starts_of(owners, self._side.size)

    def links(self, node: int) -> list[int]:
        """The node's links, as rows of the candidates, the best first."""
        rows = self._rows[self._starts[node] : self._starts[node + 1]]
        return list(rows[self._is_link[rows]].tolist())

    def runners_up(self, node: int) -> list[int]:
        rows = self._rows[self._starts[node] : self._starts[node + 1]]
        return list(rows[~self._is_link[rows]][:_RUNNERS_UP].tolist())

    def partner(self, node: int, row: int) -> int:
        here, there = self._ends[self._end][row], self._ends[1 - self._end][row]
        return int(there if here == node else here)

    @cached_property
    def causes(self) -> Ints:
        """For each node, the `Cause` of its having no link, supposing that it has none."""
        confidence = np.append(self._result.candidates.confidence[self._rows], [0, 0])
        starts, counts = self._starts[:-1], np.diff(self._starts)
        best, second = confidence[starts], np.where(counts > 1, confidence[starts + 1], 0)
        is_tied = (second > np.maximum(best / 2, _LEAST_TIED)) & self._result.has_probabilities
        return np.select(
            [counts == 0, is_tied, best < self._result.threshold],
            [Cause.NO_CANDIDATE, Cause.TIE, Cause.BELOW_THRESHOLD],
            Cause.PARTNER_TAKEN,
        )

    def why_unlinked(self, node: int) -> str:
        result = self._result
        if not result.eligible[self._end][node]:
            return self._why_ineligible(node)
        match self.causes[node]:
            case Cause.NO_CANDIDATE:
                return "no candidate is left that shares a name, a value or a linked neighbour with it"
            case Cause.TIE:
                return "the evidence cannot tell its best candidates apart"
            case Cause.BELOW_THRESHOLD:
                best = result.candidates.confidence[self.runners_up(node)[0]]
                return f"its best candidate has confidence {best:.2f}, below the threshold of {result.threshold:g}"
        if result.source is result.target:
            return "its best candidate is in a cluster that it does not fit"
        return "its best candidate has a better match"

    def _why_ineligible(self, node: int) -> str:
        side, name = self._side, SIDES[self._end]
        if not side.is_present[node] and (kind := side.stand_ins.kind_of(node)):
            owners = [f"{side.label(owner)} <{side.graph.nodes[owner]}>" for owner in side.stand_ins.owners_of(node)]
            return f"it is {kind}" + (f", and stands for {some_of(owners)}" if owners else "")
        if self._result.settings[f"{name}_types"]:
            return f"it is outside --{name}-type, or not an entity to link"
        return "it is not an entity to link, but a schema term, a page, or an IRI that this graph only mentions"


class Reasons:
    """The match weights and the judge's verdict behind a pair's confidence."""

    def __init__(self, result: Alignment) -> None:
        self._result = result
        decided = zip(result.decided.pairs.source.tolist(), result.decided.pairs.target.tolist(), strict=True)
        self._decided_rows = {pair: row for row, pair in enumerate(decided)}
        if result.source is result.target:
            self._decided_rows |= {(target, source): row for (source, target), row in self._decided_rows.items()}

    def model_verdict(self, source: int, target: int) -> str | None:
        return self._result.judgement.line(source, target) if self._result.judgement else None

    def evidence(self, source: int, target: int, row: int | None) -> list[tuple[str, float]]:
        """The log-odds of each kind of evidence that counts, from most for to most against.

        `row` is the pair's place among the candidates. A rejected pair has none.
        """
        found = self._result.candidates
        if (source, target) in self._decided_rows:
            found, row = self._result.decided, self._decided_rows[source, target]
        if row is None:
            return []
        weights = {name: column.item(row) for name, column in found.evidence.items()}
        shown = [(name, round(weight, 1)) for name, weight in weights.items() if abs(weight) >= _LEAST_SHOWN]
        rest = round(sum(weights.values()) - sum(weight for _, weight in shown), 1)
        return sorted(shown + [(OTHERS, rest)] * bool(rest), key=itemgetter(1), reverse=True)
