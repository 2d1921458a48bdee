"""The report's list of links. Rows are arrays, not objects, to keep a large page small."""

from typing import Any

import numpy as np

from autoalign.core.arrays import Ints
from autoalign.progress import track
from autoalign.result.alignment import Alignment
from autoalign.review.explanation import weightiest
from autoalign.review.facts import Comparer, Fact

# How many pairs just below the threshold, how many just above it, and how many of the surer ones
_LISTED, _DETAILED = (15_000, 120_000, 15_000), (1000, 3000, 1000)
_MOST_FACTS, _MOST_RIVALS = 14, 2


def link_list(result: Alignment, rows: Ints) -> dict[str, Any]:
    """`rows` are the candidates that could be links, the least confident first."""
    found, comparer = result.candidates, Comparer(result)
    sources, targets = result.source.graph.nodes, result.target.graph.nodes
    # The user's own decisions are always listed, so that the next decisions.tsv holds them too.
    listed = rows[np.union1d(_selection(result, rows, *_LISTED), np.flatnonzero(found.confidence[rows] == 1))]
    detailed = track("Writing the report", _selection(result, listed, *_DETAILED).tolist())
    columns = (column[listed].tolist() for column in (found.pairs.source, found.pairs.target, found.confidence))
    rejected = zip(result.rejected.source, result.rejected.target, strict=True)
    return {
        "total": len(rows),
        "links": [
            [sources[source], targets[target], comparer.source.name(source), comparer.target.name(target), confidence]
            for source, target, confidence in zip(*columns, strict=True)
        ],
        "details": {at: _details(result, comparer, listed[at]) for at in detailed},
        "rejected": [[sources[source], targets[target]] for source, target in rejected],
    }


def _selection(result: Alignment, rows: Ints, below: int, above: int, surer: int) -> Ints:
    if len(rows) <= below + above + surer:
        return np.arange(len(rows))
    first_link = int(np.searchsorted(result.candidates.confidence[rows], result.threshold))
    end = min(first_link + above, len(rows))
    return np.union1d(np.arange(max(first_link - below, 0), end), np.linspace(end - 1, len(rows) - 1, surer, dtype=int))


def _details(result: Alignment, comparer: Comparer, row: int) -> dict[str, Any]:
    pairs, confidence = result.candidates.pairs, result.candidates.confidence
    source, rivals = pairs.source[row], []
    for at in range(max(row - _MOST_RIVALS, 0), min(row + _MOST_RIVALS + 1, len(pairs))):
        if at != row and pairs.source[at] == source and confidence[at] >= 0.01:
            rival = pairs.target[at]
            rivals.append([comparer.target.name(rival), result.target.graph.nodes[rival], confidence[at]])
    facts = comparer.compare(source, pairs.target[row])
    return {"facts": list(map(_brief, facts)), "evidence": weightiest(result, row), "rivals": rivals[:_MOST_RIVALS]}


def _brief(facts: list[Fact]) -> list[Any]:
    """The facts shown, and the number of the others. Differences may not crowd out what agrees."""
    differing = [fact for fact in facts if fact.verdict == "differs"]
    shown = (differing[: _MOST_FACTS // 2] + facts[len(differing) :])[:_MOST_FACTS]
    return [[[fact.predicate, fact.text, fact.verdict] for fact in shown], len(facts) - len(shown)]
