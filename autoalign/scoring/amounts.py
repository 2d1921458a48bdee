"""What each kind of evidence adds to a pair's log-odds at its default weight."""

import numpy as np

from autoalign.comparing.table import Table
from autoalign.constants.amounts import A_FEW
from autoalign.constants.scoring import WORTH_OF_STRUCTURE_AMONG_TERMS
from autoalign.constants.worth import DECISIVE
from autoalign.core.arrays import Floats, Mask
from autoalign.core.parallel import in_threads
from autoalign.entities.entities import Entities
from autoalign.entities.names import in_other_tongues


def default_amounts(table: Table, source: Entities, target: Entities, adaptive: bool) -> Floats:
    """A row for each kind, and a column for each pair."""
    pairs = table.pairs
    # Across scripts and languages, a like spelling counts for a link, but an unlike one says nothing.
    floor = np.where(in_other_tongues(source.names, target.names, *pairs.ends), np.float32(0), np.float32(-1))
    are_terms = source.is_term[pairs.source] & target.is_term[pairs.target]
    amounts = np.empty((len(table.evidence), len(pairs)), np.float32)

    def fill(number: int) -> None:
        row, kind = amounts[number], table.evidence[number]
        row[:] = table.scores[kind.name]
        row -= np.float16(kind.neutral)
        np.copyto(row, 0, where=np.isnan(row))
        if kind.spelled:
            np.maximum(row, floor, out=row)
        row *= kind.weight
        if kind.structural:
            row[are_terms] *= WORTH_OF_STRUCTURE_AMONG_TERMS

    in_threads(fill, range(len(amounts)))
    if adaptive:
        # The fewer edges an entity has, the more weight shifts from structure to the other kinds; at a few, none.
        edges = np.minimum(source.degrees[pairs.source], target.degrees[pairs.target]).clip(min=1)
        shift = (1 / (1 + edges) - 1 / (1 + A_FEW)) / 2
        for row, kind in zip(amounts, table.evidence, strict=True):
            row *= 1 - shift if kind.structural else 1 + shift
    # A difference that links never show marks a sibling, and siblings are alike in all else.
    likeness = np.ix_(table.refitted[:, 0], is_vetoed(table, amounts))
    amounts[likeness] = np.minimum(amounts[likeness], amounts[likeness] / 2)
    return amounts


def is_vetoed(table: Table, amounts: Floats) -> Mask:
    """Whether a pair has a difference that links never show. Such pairs teach the fit nothing."""
    is_measured = ~table.refitted[:, 1]
    return amounts[is_measured].min(axis=0, initial=0) < -DECISIVE
