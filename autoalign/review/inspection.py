"""What the aligner sees in one graph, and what it made of two."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from autoalign.core.arrays import Ints, rank_within
from autoalign.core.match_weights import FIELD_PREFIX
from autoalign.entities.entities import Entities, degree_classes
from autoalign.entities.fields import find_fields
from autoalign.result.alignment import Alignment

_MOST_LISTED = 15


def describe(side: Entities) -> Iterator[str]:
    graph, entities, blank = side.stated, side.linkable, side.size - side.graph.iri_count
    yield from graph.notes
    yield f"{len(graph):,} triples: {len(graph.edges):,} between nodes, {len(graph.attributes):,} with a literal"
    yield f"{entities.sum():,} entities to link, {(entities & side.described).sum():,} of them the subject of a triple"
    yield f"{blank:,} blank nodes and {side.size - blank - entities.sum():,} other IRIs, which are never linked"

    named = entities & (side.names.counts > 0)
    yield from _section(
        f"Names: {named.sum():,} entities have one. They come from",
        list(side.names.origins),
        np.array(list(side.names.origins.values())),
    )
    if named.any():
        yield "  such as: " + "; ".join(side.label(node) for node in np.flatnonzero(named)[:: named.sum() // 3 + 1])
    typed = (entities & (np.diff(side.types.indptr) > 0)).sum()
    types = [f"{iri} ({name})" for iri, name in zip(side.type_ids, side.type_names, strict=True)]
    yield from _section(
        f"Types: {len(types):,}; {typed:,} entities have one", types, side.types.sum(axis=0).astype(int)
    )
    uses = np.bincount(np.append(graph.edges[:, 1], graph.attributes[:, 1]), minlength=len(graph.predicates))
    yield from _section(f"Predicates: {len(uses):,}", graph.predicates, uses)
    fields = find_fields(side)
    yield from _section(
        f"Fields that can be compared by closeness: {len(fields):,}",
        [f"{field.name} ({field.form})" for field in fields],
        np.array([field.held.sum() for field in fields]),
    )

    yield ""
    yield "Degree distribution: entities by number of edges, types apart"
    counts = {label: int(members.sum()) for label, members in degree_classes(side.degrees[entities]).items()}
    for label, count in counts.items():
        yield f"{count:>10,}  {label:<6} {'#' * math.ceil(30 * count / max(*counts.values(), 1))}".rstrip()


def describe_evidence(result: Alignment) -> Iterator[str]:
    """A table of the match weights that each kind of evidence, and each pair of fields, had in a run."""
    found, links = result.candidates, result.linked_rows
    others = np.flatnonzero(~found.chosen & np.isin(found.pairs.source, found.pairs.source[links]))
    runners_up = others[rank_within(found.pairs.source[others], found.score[others]) == 0]
    if not found.evidence:
        yield f"--method {result.settings['method']} weighs no evidence."
        return
    yield f"Log-odds: the mean over {len(links):,} links and over their runners-up, and the range over all candidates"
    yield f"{'links':>7} {'others':>7} {'least':>7} {'most':>7}"
    for name, amounts in sorted(found.evidence.items(), key=lambda item: not item[0].startswith(FIELD_PREFIX)):
        if amounts.any():
            means = (amounts[rows].sum(dtype=float) / max(len(rows), 1) for rows in (links, runners_up))
            yield " ".join(f"{float(amount):+7.1f}" for amount in (*means, amounts.min(), amounts.max())) + f"  {name}"


def _section(title: str, names: Sequence[str], counts: Ints) -> Iterator[str]:
    yield ""
    yield title
    yield from (f"{counts[at]:>10,}  {names[at]}" for at in np.argsort(-counts, kind="stable")[:_MOST_LISTED])
    if len(names) > _MOST_LISTED:
        yield f"{'':>10}  and {len(names) - _MOST_LISTED:,} more"
