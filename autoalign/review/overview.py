"""The run as a whole: its inputs, its coverage at each step of the page's slider, and the aligned schema."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from autoalign.core.arrays import Floats, Mask, group_max
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.entities.predicates import predicate_name
from autoalign.entities.term_pairs import TermPair
from autoalign.errors import some_of
from autoalign.result.alignment import Alignment
from autoalign.result.saving import INDEX
from autoalign.review.summary import why_no_links

_STEPS, _MOST_TYPES = 100, 12
Namer = Callable[[str], str]


def overview(result: Alignment) -> dict[str, Any]:
    source, target, chosen = result.source, result.target, result.candidates.chosen
    confidence, pairs = result.candidates.confidence[chosen], result.candidates.pairs[chosen]
    if source is target:
        confidence, pairs = np.tile(confidence, 2), pairs + Pairs(pairs.target, pairs.source)
    cuts = np.union1d(np.arange(_STEPS + 1) / _STEPS, [result.threshold])
    sides = zip((source, target), result.eligible, (pairs.source, pairs.target), strict=True)
    return {
        "inputs": _input_names(result),
        "threshold": result.threshold,
        "probabilities": result.has_probabilities,
        "notes": result.notes,
        "noLinks": "" if len(result.linked_rows) else why_no_links(result),
        "cuts": cuts.tolist(),
        "sides": [
            _side(side, eligible, group_max(end, confidence, side.size, -np.inf), cuts) for side, eligible, end in sides
        ],
        "types": _named(result.type_pairs, source.type_name, target.type_name),
        "predicates": _named(
            result.predicate_pairs, partial(predicate_name, source.graph), partial(predicate_name, target.graph)
        ),
    }


def _input_names(result: Alignment) -> str:
    """With their folder, but not their whole path, since a report is passed on."""
    saved_runs = {path.parent for path in result.inputs if path.name == INDEX}
    own_files = {path for folder in saved_runs for path in (folder / INDEX, *folder.glob("data-*.npz"))}
    return some_of([f"{path.parent.name}/{path.name}" for path in result.inputs if path not in own_files])


def _side(side: Entities, eligible: Mask, confidence: Floats, cuts: Floats) -> dict[str, Any]:
    def coverage(name: str, iri: str, members: Mask) -> dict[str, Any]:
        ordered = np.sort(confidence[members & eligible])
        linked = len(ordered) - np.searchsorted(ordered, cuts)
        return {"name": name, "iri": iri, "size": len(ordered), "linked": linked.tolist()}

    sizes, untyped = eligible @ side.types, np.diff(side.types.indptr) == 0
    largest = [column for column in np.argsort(-sizes, kind="stable")[:_MOST_TYPES] if sizes[column]]
    groups = [coverage("all entities", "", eligible)]
    for column in largest:
        groups.append(coverage(side.type_names[column], side.type_ids[column], side.types[:, column].toarray() > 0))
    if largest and (untyped & eligible).any():
        groups.append(coverage("(no type)", "", untyped))
    return {"triples": len(side.stated), "coverage": groups, "types": int((sizes > 0).sum()), "shown": len(largest)}


def _named(pairs: list[TermPair], source: Namer, target: Namer) -> list[dict[str, Any]]:
    return [asdict(pair) | {"sourceName": source(pair.source), "targetName": target(pair.target)} for pair in pairs]
