"""The pairs of predicates and of types that the links bear out."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array

from autoalign.core.arrays import mutual_best, rank_within
from autoalign.core.graph import Graph
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.entities.term_pairs import TermPair, best_first, term_pairs
from autoalign.evidence.structure.facts import BACKWARD, FORMS, FORWARD
from autoalign.evidence.structure.overlap import Overlap

_LEAST_LINKS = 2
_LEAST_AGREEMENT = {"predicates": 0.25, "types": 0.5}


def predicate_pairs(source: Graph, target: Graph, overlap: Overlap) -> list[TermPair]:
    """The confidence is the share of two predicates' comparable facts, on linked entities, that they have in common."""
    together = overlap.together.tocoo()
    left, right, count = together.row, together.col, together.data
    agreement = count / np.sqrt((overlap.chances[0][left] + 0.5) * (overlap.chances[1][right] + 0.5))
    # An edge is a fact of both its ends, so the source's backward roles only repeat its forward ones.
    kept = (left % FORMS != BACKWARD) & (count > _LEAST_LINKS - 0.5) & (agreement >= _LEAST_AGREEMENT["predicates"])
    left, right, agreement = left[kept], right[kept], agreement[kept].clip(max=1)
    best = (rank_within(left // FORMS, agreement) == 0) | (rank_within(right // FORMS, agreement) == 0)
    inverse = (left % FORMS == FORWARD) & (right % FORMS == BACKWARD)
    return strongest(
        [
            TermPair(source.predicates[a // FORMS], target.predicates[b // FORMS], round(confidence, 4), is_inverse)
            for a, b, confidence, is_inverse in zip(
                *(part[best].tolist() for part in (left, right, agreement, inverse)), strict=True
            )
        ]
    )


def type_pairs(source: Entities, target: Entities, links: Pairs) -> list[TermPair]:
    """The confidence is the share of two types' linked instances that they have in common."""
    left, right = source.types[links.source], target.types[links.target]
    together = coo_array(left.T @ right)
    rows, columns = together.row, together.col
    agreement = 2 * together.data / (left.sum(axis=0)[rows] + right.sum(axis=0)[columns] + 1)
    best = mutual_best(rows, columns, agreement)
    best = best[(together.data[best] >= _LEAST_LINKS) & (agreement[best] >= _LEAST_AGREEMENT["types"])]
    return term_pairs(source.type_ids, target.type_ids, rows[best], columns[best], agreement[best])


def strongest(pairs: Sequence[TermPair]) -> list[TermPair]:
    """Each pair once, with its highest confidence."""
    return best_first(list({(pair.source, pair.target): pair for pair in best_first(pairs)[::-1]}.values()))
