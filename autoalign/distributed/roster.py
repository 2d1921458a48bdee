"""What the entities of several inputs are called, and which of them known links speak of, without holding their ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import polars as pl

from autoalign.clustering.decisions import locate_among
from autoalign.clustering.roster import Member, Roster
from autoalign.core.arrays import Ints
from autoalign.distributed.routing import ShardInputs
from autoalign.io.links.checks import refuse_row_numbers
from autoalign.io.links.known import Known, known_name
from autoalign.io.links.listing import Listing


@dataclass(frozen=True, eq=False)
class PoolIndex:
    """What a shard cannot tell from its own part of the inputs."""

    names: Sequence[str]  # of the inputs
    is_ambiguous: list[bool]  # for each input, whether it shares an id with another
    known: pl.DataFrame  # source, target, is_accepted


def index_pool(
    inputs: ShardInputs, names: Sequence[str], listing: Listing | None, known: Known | None
) -> tuple[PoolIndex, Ints]:
    """Also gives rows of two nodes that must be in one shard: those of one IRI, and the ends of accepted links."""
    same_ids, sides = inputs.nodes.with_same_ids(), inputs.nodes.sides
    are_tables = np.array([inputs.first_chunk(side).is_table for side in range(len(names))])
    is_ambiguous = np.isin(np.arange(len(names)), sides[same_ids]).tolist()
    located, node_of = _locate(listing, inputs, names, is_ambiguous, known) if listing else (Listing(), {})
    rows = [(*pair, at < len(located.links)) for at, pair in enumerate(located.pairs)]
    decisions = pl.DataFrame(rows, {"source": pl.String, "target": pl.String, "is_accepted": pl.Boolean}, orient="row")
    accepted = np.array([(node_of[start], node_of[end]) for start, end in located.links], np.int32).reshape(-1, 2)
    same_iris = inputs.nodes.with_same_ids(~are_tables[sides])
    return PoolIndex(names, is_ambiguous, decisions), np.concatenate([same_iris, accepted])


def _locate(
    listing: Listing, inputs: ShardInputs, names: Sequence[str], is_ambiguous: list[bool], known: Known | None
) -> tuple[Listing, dict[str, int]]:
    """As a run in memory does, but with a roster of only the ids that are mentioned. Also gives each entity's node."""
    spellings = {end for pair in listing.pairs for end in pair}
    members, nodes = [], []
    for side, name in enumerate(names):
        ids = sorted(spellings | {spelling.removeprefix(f"{name}#") for spelling in spellings})
        numbers = inputs.nodes.look_up(pl.Series(ids, dtype=pl.String), side)
        members.append(Member(name, list(compress(ids, numbers >= 0)), inputs.first_chunk(side).is_table))
        nodes.append(numbers[numbers >= 0].tolist())
    outlines = [inputs.first_chunk(side).outline(list(member.ids)) for side, member in enumerate(members)]
    refuse_row_numbers(listing, outlines, known_name(known))
    roster = Roster(members, is_ambiguous)
    node_of = {
        roster.entity(side, id): node
        for side, member in enumerate(members)
        for id, node in zip(member.ids, nodes[side], strict=True)
    }
    return locate_among(listing, roster, known_name(known)), node_of
