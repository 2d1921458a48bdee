"""Runs the ordinary pipeline on each shard of a cut."""

from functools import cache

import numpy as np
import polars as pl

from autoalign.core.arrays import Ints
from autoalign.core.pairs import Pairs
from autoalign.describing.rules import make_rules
from autoalign.distributed.cutting import Cut
from autoalign.distributed.routing import Inputs, side_of
from autoalign.distributed.spread import Spread, Workspace
from autoalign.distributed.workers import run
from autoalign.pipeline import align_entities
from autoalign.preparing import open_models

_TEXTS = ("source", "target", "relation", "source_label", "target_label")
NO_LINKS = pl.DataFrame(
    schema=dict.fromkeys(_TEXTS, pl.String) | {"confidence": pl.Float64, "start": pl.Int32, "end": pl.Int32}
)

_open_once = cache(open_models)


def ends(links: pl.DataFrame) -> Ints:
    """Rows of each link's two entities."""
    return links.select("start", "end").to_numpy()


def align_shards(
    name: str, inputs: Inputs, entity: Ints, cut: Cut, sure: pl.DataFrame, space: Workspace
) -> pl.DataFrame:
    """The links within the cores. Those of the `sure` links that lie in a shard's rim are given to it as known."""
    statements = inputs.route(cut.group[entity], cut.shards, space, cuts_edges=True)
    start, end = cut.group[ends(sure)].T
    row, shard = (cut.shards[start] * cut.shards[end]).nonzero()
    known = space.spread(len(statements.parts))
    in_rims = sure[row].select("source", "target").with_columns(shard=shard).filter(cut.core[start[row]] != shard)
    known.write(0, in_rims, by="shard")
    return pl.concat(run(name, _align, statements.parts, inputs, statements, known, entity, cut.core[cut.group]))


def _align(shard: int, inputs: Inputs, statements: Spread, known: Spread, entity: Ints, core: Ints) -> pl.DataFrame:
    rows, settings = statements.read(shard), inputs.settings
    if rows["side"].n_unique() < 2:
        return NO_LINKS
    source, target = (inputs.described(side_of(rows, side), side) for side in (0, 1))
    del rows
    given = known.read(shard)
    accepted = Pairs(source.nodes_of(given["source"]), target.nodes_of(given["target"]))
    accepted = accepted[(accepted.source >= 0) & (accepted.target >= 0)]
    rules = make_rules(source, target, settings, accepted, Pairs())
    result = align_entities(source, target, rules, settings, _open_once(settings, None))

    found = [
        (
            link.source,
            link.target,
            link.relation,
            source.name_of(link.source),
            target.name_of(link.target),
            link.confidence,
        )
        for link in result.above(min(result.threshold, settings.threshold or 1)).links
    ]
    links = pl.DataFrame(found, NO_LINKS.drop("start", "end").schema, orient="row")
    start, end = (entity[inputs.nodes.numbers(links[name], side)] for side, name in enumerate(("source", "target")))
    # The rim lacks some of its neighbours and rivals. So each entity is judged in one shard, and no claims collide.
    return links.with_columns(start=start, end=end).filter(np.logical_and(core[start] == shard, core[end] == shard))
