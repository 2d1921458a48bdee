"""What a run found, in a few lines."""

import numpy as np

from autoalign.core.arrays import distinct
from autoalign.result.alignment import Alignment


def summarise(result: Alignment) -> list[str]:
    links = result.candidates.pairs[result.linked_rows]
    sides = zip(
        ("Source", "Target"), (result.source, result.target), result.eligible, (links.source, links.target), strict=True
    )
    lines = [
        f"{name}: {len(side.stated):,} triples, {eligible.sum():,} entities to link, {len(distinct(linked)):,} linked."
        for name, side, eligible, linked in sides
    ]
    lines += result.notes
    lines.append(f"Schema: {len(result.type_pairs):,} type pairs, {len(result.predicate_pairs):,} predicate pairs.")
    if not len(links):
        return [*lines, f"No links: {why_no_links(result)}."]
    cut = f"{'threshold' if result.has_probabilities else 'cosine threshold'} {result.threshold:g}"
    precision = result.estimated_precision
    return [
        *lines,
        f"{len(links):,} links at {cut}" + (f"; estimated precision {precision:.3f}." if precision else "."),
    ]


def why_no_links(result: Alignment) -> str:
    for name, eligible in zip(("source", "target"), result.eligible, strict=True):
        if not eligible.any():
            return (
                f"the {name} has no entity to link, only blank nodes, schema terms or IRIs that the other graph has too"
            )
    best = float(np.max(result.candidates.confidence, initial=0))
    if best < 0.2:
        return (
            "the graphs seem to have nothing in common; no two entities share names, values or neighbours beyond chance"
        )
    return f"no pair is sure enough; the best has confidence {best:.4g}, and the threshold is {result.threshold:g}"
