"""The report: one page that needs nothing but a browser."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from autoalign.alignment import Alignment
from autoalign.arrays import Ints, Mask
from autoalign.files import PathLike, write_text
from autoalign.graph.entities import Entities
from autoalign.graph.names import predicate_name
from autoalign.progress import track
from autoalign.review.explanation import weightiest
from autoalign.review.facts import Comparer, Fact
from autoalign.review.summary import why_no_links
from autoalign.schema.pairs import TermPair

_MOST_LISTED = 150_000
_MOST_DETAILED, _DETAILED_BELOW, _DETAILED_SAMPLE = 3000, 1000, 1000
_MOST_FACTS, _MOST_TYPES = 14, 12
_STEPS = 100  # of the slider


def write_report(result: Alignment, path: PathLike) -> None:
    output = result.output(path)
    page, style, script = (
        files("autoalign.review").joinpath(f"report.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    # With no "<" in it, the data cannot end its element; and the page's policy lets only this one script run.
    data = json.dumps(_data(result), ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    write_text(output, [Template(page).substitute(style=style, script=script, digest=digest, data=data)])


def _data(result: Alignment) -> dict[str, Any]:
    found, comparer = result.candidates, Comparer(result)
    rows = np.flatnonzero(found.chosen & (found.confidence >= min(result.threshold, 0)))
    rows = rows[np.argsort(found.confidence[rows], kind="stable")]
    confidence, pairs = found.confidence[rows], found.pairs[rows]
    first_link = int(np.searchsorted(confidence, result.threshold))
    listed = _selection(len(rows), first_link, _MOST_LISTED // 10, _MOST_LISTED * 8 // 10, _MOST_LISTED // 10)
    # The user's own decisions are always listed, so that the next decisions.tsv holds them too.
    listed = np.union1d(listed, np.flatnonzero(confidence == 1))
    detailed = _selection(
        len(listed), int(np.searchsorted(listed, first_link)), _DETAILED_BELOW, _MOST_DETAILED, _DETAILED_SAMPLE
    )
    sources, targets = result.source.graph.nodes, result.target.graph.nodes
    cuts = np.union1d(np.arange(_STEPS + 1) / _STEPS, [result.threshold])
    starts = np.searchsorted(confidence, cuts)
    return {
        "threshold": result.threshold,
        "probabilities": result.has_probabilities,
        "notes": result.notes + ([] if len(result.linked_rows) else [f"No links: {why_no_links(result)}."]),
        "cuts": cuts.tolist(),
        "above": (len(rows) - starts).tolist(),
        "mass": np.append(np.cumsum(confidence[::-1])[::-1], 0)[starts].round(3).tolist(),
        "sides": [
            _side(result.source, result.eligible[0], pairs.source, confidence, cuts),
            _side(result.target, result.eligible[1], pairs.target, confidence, cuts),
        ],
        "types": [
            _term_pair(
                pair,
                *(side.type_name(iri) for side, iri in ((result.source, pair.source), (result.target, pair.target))),
            )
            for pair in result.type_pairs
        ],
        "predicates": [
            _term_pair(
                pair, predicate_name(result.source.graph, pair.source), predicate_name(result.target.graph, pair.target)
            )
            for pair in result.predicate_pairs
        ],
        "total": len(rows),
        "links": [
            [sources[source], targets[target], comparer.source.name(source), comparer.target.name(target), sureness]
            for source, target, sureness in zip(
                *(c[listed].tolist() for c in (pairs.source, pairs.target, confidence)), strict=True
            )
        ],
        "details": {
            at: _details(result, comparer, rows[listed[at]]) for at in track("Writing the report", detailed.tolist())
        },
        "rejected": [
            [sources[source], targets[target]]
            for source, target in zip(result.rejected.source, result.rejected.target, strict=True)
        ],
    }


def _selection(total: int, first_link: int, below: int, doubtful: int, sample: int) -> Ints:
    """All, if they are few; else those on either side of the threshold, and an even sample of the surer ones."""
    if total <= below + doubtful + sample:
        return np.arange(total)
    end = min(first_link + doubtful, total)
    return np.union1d(np.arange(max(first_link - below, 0), end), np.linspace(end - 1, total - 1, sample).astype(int))


def _side(side: Entities, eligible: Mask, linked: Ints, confidence: Any, cuts: Any) -> dict[str, Any]:
    best = np.full(side.size, -np.inf)
    np.maximum.at(best, linked, confidence)

    def coverage(name: str, iri: str, members: Mask) -> list[Any]:
        ordered = np.sort(best[members & eligible])
        return [name, iri, len(ordered), (len(ordered) - np.searchsorted(ordered, cuts)).tolist()]

    sizes, untyped = eligible @ side.types, np.diff(side.types.indptr) == 0
    largest = [column for column in np.argsort(-sizes, kind="stable")[:_MOST_TYPES] if sizes[column]]
    groups = [
        coverage(side.type_names[at], side.type_ids[at], side.types[:, [at]].toarray()[:, 0] > 0) for at in largest
    ]
    if largest and (untyped & eligible).any():
        groups.append(coverage("(no type)", "", untyped))
    return {
        "triples": len(side.graph),
        "coverage": [coverage("all entities", "", eligible), *groups],
        "types": int(np.count_nonzero(sizes)),
        "shown": len(largest),
    }


def _term_pair(pair: TermPair, source_name: str, target_name: str) -> list[Any]:
    return [pair.source, pair.target, source_name, target_name, pair.confidence, pair.inverse]


def _details(result: Alignment, comparer: Comparer, row: int) -> dict[str, Any]:
    found = result.candidates
    source, target = found.pairs.source[row], found.pairs.target[row]
    rivals = [
        [
            comparer.target.name(found.pairs.target[at]),
            result.target.graph.nodes[found.pairs.target[at]],
            found.confidence[at],
        ]
        for at in range(max(row - 3, 0), min(row + 4, len(found.pairs)))
        if at != row and found.pairs.source[at] == source and found.confidence[at] >= 0.01
    ]
    return {
        "facts": list(map(_brief, comparer.compare(source, target))),
        "evidence": weightiest(result, row),
        "rivals": rivals[:2],
    }


def _brief(facts: list[Fact]) -> list[Any]:
    """The facts shown, and the number of the others. Differences may not crowd out what agrees."""
    differing = [fact for fact in facts if fact.verdict == "differs"]
    shown = (differing[: _MOST_FACTS // 2] + facts[len(differing) :])[:_MOST_FACTS]
    return [[[fact.predicate, fact.text, fact.verdict] for fact in shown], len(facts) - len(shown)]
