"""Runs the ordinary pipeline on each shard of a cut."""

from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl

from autoalign.core.arrays import Ints, Mask, incidence
from autoalign.core.pairs import Pairs
from autoalign.distributed.cutting import Cut
from autoalign.distributed.routing import Inputs, side_of
from autoalign.distributed.spread import Spread, Workspace
from autoalign.distributed.workers import run
from autoalign.entities.rules import make_rules
from autoalign.pipeline import align_entities
from autoalign.preparing import open_models
from autoalign.result.alignment import Alignment

_OF_A_LINK = pl.Schema(
    {
        "source": pl.String,
        "target": pl.String,
        "confidence": pl.Float64,
        "relation": pl.String,
        "source_label": pl.String,
        "target_label": pl.String,
        "has_linked_neighbours": pl.Boolean,
    }
)
NO_LINKS = pl.DataFrame(schema=_OF_A_LINK).hstack(pl.DataFrame(schema={"start": pl.Int32, "end": pl.Int32}))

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
    shares = (cut.shards.T @ np.bincount(cut.group) / len(cut.group)).tolist()
    return pl.concat(run(name, _align, enumerate(shares), inputs, statements, known, entity, cut.core[cut.group]))


def _align(
    job: tuple[int, float], inputs: Inputs, statements: Spread, known: Spread, entity: Ints, core: Ints
) -> pl.DataFrame:
    (shard, share), settings = job, inputs.settings
    rows, given = statements.read(shard), known.read(shard)
    if rows["side"].n_unique() < 2:
        return NO_LINKS
    source, target = (inputs.described(side_of(rows, side), side) for side in (0, 1))
    del rows
    accepted = Pairs(source.nodes_of(given["source"]), target.nodes_of(given["target"]))
    accepted = accepted[(accepted.source >= 0) & (accepted.target >= 0)]
    rules = replace(make_rules(source, target, settings, accepted, Pairs()), share=share)
    result = align_entities(source, target, rules, settings, _open_once(settings, None))

    links = _rows(result if settings.threshold is None else result.above(min(result.threshold, settings.threshold)))
    start, end = (entity[inputs.nodes.numbers(links[name], side)] for side, name in enumerate(("source", "target")))
    # The rim lacks some of its neighbours and rivals. So each entity is judged in one shard, and no claims collide.
    return links.with_columns(start=start, end=end).filter((core[start] == shard) & (core[end] == shard))


def _rows(result: Alignment) -> pl.DataFrame:
    rows = []
    for link, has_neighbours in zip(result.links, _have_linked_neighbours(result).tolist(), strict=True):
        labels = result.source.name_of(link.source), result.target.name_of(link.target)
        rows.append((link.source, link.target, link.confidence, link.relation, *labels, has_neighbours))
    return pl.DataFrame(rows, _OF_A_LINK, orient="row")


def _have_linked_neighbours(result: Alignment) -> Mask:
    """For each link, whether another joins a neighbour of its source to one of its target."""
    source, target, links = result.source, result.target, result.candidates.pairs[result.linked_rows]
    partners = incidence(links.source, links.target, (source.size, target.size))
    shared: Ints = ((source.adjacent[links.source] @ partners) * target.adjacent[links.target]).sum(axis=1)
    return shared > 0
