"""The run as a whole: its inputs, its coverage at each step of the page's slider, the aligned schema and the model."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from autoalign.clustering.groups import groups
from autoalign.core.arrays import Floats, Mask, group_max
from autoalign.core.match_weights import FIELD_PREFIX, MatchWeights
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
    namers = partial(predicate_name, source.graph), partial(predicate_name, target.graph)
    predicates, fields = _named(result.predicate_pairs, *namers), _paired_fields(result)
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
        "predicates": predicates,
        "fields": fields,
        "otherComparisons": [asdict(one) for one in result.match_weights if not one.name.startswith(FIELD_PREFIX)],
        "columnTitles": _column_titles(predicates, fields),
    }


def _paired_fields(result: Alignment) -> list[dict[str, Any]]:
    """Each pair of fields with its match weights. A run of an earlier release has only the names."""
    unweighted = {name: MatchWeights(name, (), ()) for name in result.candidates.evidence}
    comparisons = unweighted | {one.name: one for one in result.match_weights}
    return [
        asdict(one) | {"name": name.removeprefix(FIELD_PREFIX)}
        for name, one in comparisons.items()
        if name.startswith(FIELD_PREFIX)
    ]


def _column_titles(predicates: list[dict[str, Any]], fields: list[dict[str, Any]]) -> list[tuple[str, str]]:
    """In the table of a cluster, predicates that say the same share a column. This gives each its column's title."""
    pairs = [(pair["sourceName"], pair["targetName"]) for pair in predicates if not pair["inverse"]]
    pairs += [names for field in fields if len(names := tuple(field["name"].split(" ~ "))) == 2]
    return [(name, " ~ ".join(group)) for group in groups(pairs) for name in group]


def _input_names(result: Alignment) -> str:
    """The input files, each with its folder but not its whole path, since a report is passed on."""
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
    rows = [coverage("all entities", "", eligible)]
    for column in largest:
        rows.append(coverage(side.type_names[column], side.type_ids[column], side.types[:, column].toarray() > 0))
    if largest and (untyped & eligible).any():
        rows.append(coverage("(no type)", "", untyped))
    return {"triples": len(side.stated), "coverage": rows, "types": int((sizes > 0).sum()), "shown": len(largest)}


def _named(pairs: list[TermPair], source: Namer, target: Namer) -> list[dict[str, Any]]:
    return [asdict(pair) | {"sourceName": source(pair.source), "targetName": target(pair.target)} for pair in pairs]
