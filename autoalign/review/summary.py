"""What a run found, in a few lines."""

import numpy as np

from autoalign.core.arrays import distinct, mask_of
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT
from autoalign.linking.comparisons import PRIOR
from autoalign.result.alignment import Alignment
from autoalign.result.clustering import Clustering

_LITTLE_OVERLAP = 0.15
_HOPELESS = 0.2  # a confidence
_ALIKE = 6.0  # log-odds, about those of one shared name


def summarise(result: Alignment) -> list[str]:
    links = result.candidates.pairs[result.linked_rows]
    sides = zip(
        ("Source", "Target"), (result.source, result.target), result.eligible, (links.source, links.target), strict=True
    )
    lines = []
    for name, side, eligible, linked in sides:
        counts = f"{len(side.stated):,} triples, {eligible.sum():,} entities to link, {len(distinct(linked)):,} linked"
        lines += [f"{name}: {counts}.", *(f"  {note}" for note in side.stated.notes)]
    lines += result.notes
    lines.append(f"Schema: {len(result.type_pairs):,} type pairs, {len(result.predicate_pairs):,} predicate pairs.")
    if not len(links):
        return [*lines, f"No links: {why_no_links(result)}."]
    if result.has_probabilities and result.source is not result.target:
        lines += _remarks_on_overlap(result)
        if missed := round(result.estimated_missed or 0):
            lines.append(f"Estimated links missed: {missed:,} or more.")
    outcome = result.outcome()
    if result.asked_precision and (left_out := _count_likely(result) - len(links)):
        others = "1 likely other" if left_out == 1 else f"{left_out:,} likely others"
        outcome += f" The data cannot support a precision of {result.asked_precision:g} for {others}."
    return [*lines, outcome]


def _remarks_on_overlap(result: Alignment) -> list[str]:
    share = _count_likely(result) / max(min(nodes.sum() for nodes in result.eligible), 1)
    if share >= _LITTLE_OVERLAP:
        return []
    return [f"The graphs seem to share little: {share:.1%} of the smaller one's entities have a likely partner."]


def _count_likely(result: Alignment) -> int:
    return len(result.above(MORE_LIKELY_THAN_NOT).linked_rows)


def why_no_links(result: Alignment) -> str:
    for name, eligible in zip(("source", "target"), result.eligible, strict=True):
        if not eligible.any():
            return (
                f"the {name} has no entity to link, only blank nodes, schema terms or IRIs that the other graph has too"
            )
    best = float(np.max(result.candidates.confidence, initial=0))
    if best < _HOPELESS and _strongest_likeness(result) > _ALIKE:
        return f"some pairs look alike, but no more than their rivals or chance do; the best has confidence {best:.2f}"
    if best < _HOPELESS and result.source is result.target:
        return "no two entities seem to be the same"
    if best < _HOPELESS:
        return (
            "the graphs seem to have nothing in common; no two entities share names, values or neighbours beyond chance"
        )
    if result.asked_precision:
        return (
            f"the data cannot support a precision of {result.asked_precision:g}, as it does not rule out a namesake "
            f"or a look-alike for any pair; the best has confidence {best:.4g}"
        )
    if result.has_probabilities and best < MORE_LIKELY_THAN_NOT:
        return f"the graphs seem to share little or nothing; the best pair has confidence {best:.2f}"
    return f"no pair is sure enough; the best has confidence {best:.4g}, and the threshold is {result.threshold:g}"


def _strongest_likeness(result: Alignment) -> float:
    in_favour = (weights.clip(min=0) for name, weights in result.candidates.evidence.items() if name != PRIOR)
    return float(np.max(sum(in_favour, np.zeros(len(result.candidates.pairs))), initial=0))


def summarise_clusters(result: Clustering) -> list[str]:
    pool, links = result.source, result.candidates.pairs[result.linked_rows]
    is_linked = mask_of(links.source, pool.size) | mask_of(links.target, pool.size)
    lines = []
    for name, part, nodes in zip(pool.input_names, pool.parts, pool.places, strict=True):
        counts = f"{result.eligible[0][nodes].sum():,} entities to link, {is_linked[nodes].sum():,} linked"
        lines += [f"{name}: {counts}.", *(f"  {note}" for note in part.stated.notes)]
    lines += result.notes
    if sizes := [len(cluster) for cluster in result.clusters if len(cluster) > 1]:
        alone = len(result.clusters) - len(sizes)
        lines.append(f"Clusters: {len(sizes):,}, the largest of {sizes[0]:,} entities; {alone:,} entities are alone.")
    return [*lines, summarise(result)[-1]]
