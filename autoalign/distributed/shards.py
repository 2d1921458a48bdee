"""Runs the ordinary pipeline on each shard of a partition, and holds the links that they find."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np
import polars as pl

from autoalign.core.arrays import Floats, Ints, Mask, incidence
from autoalign.core.link import Link
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT, Pairs
from autoalign.distributed.partitioning import Partition
from autoalign.distributed.routing import ShardInputs, side_of
from autoalign.distributed.storage import Shuffle, Workspace
from autoalign.distributed.workers import run
from autoalign.entities.rules import make_rules
from autoalign.errors import AutoAlignError
from autoalign.io.links.writing import Labels
from autoalign.pipeline import align_entities
from autoalign.preparing import open_models
from autoalign.result.alignment import Alignment
from autoalign.result.link_set import LinkSet
from autoalign.settings import Settings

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


@dataclass(frozen=True, eq=False, repr=False)
class ShardedAlignment(LinkSet):
    """The links of a run in shards. An `Alignment` would hold both graphs, which do not fit."""

    rows: pl.DataFrame  # as `NO_LINKS`, the most confident first
    sizes: list[tuple[int, int]]  # each graph's numbers of triples and entities
    lowest_threshold: float

    @cached_property
    def links(self) -> list[Link]:
        return [Link(*row) for row in self._linked.select("source", "target", "confidence", "relation").iter_rows()]

    @property
    def chosen_confidences(self) -> Floats:
        return self.rows["confidence"].to_numpy()

    @property
    def labels(self) -> Labels:
        source, target = (dict(self._linked.select(end, f"{end}_label").iter_rows()) for end in ("source", "target"))
        return source.get, target.get

    def above(self, threshold: float) -> Self:
        if threshold < self.lowest_threshold:
            raise AutoAlignError(f"the shards kept no links below {self.lowest_threshold:g}; align with this threshold")
        return super().above(threshold)

    def summary(self) -> list[str]:
        sides = [
            f"{end.title()}: {triples:,} triples, {entities:,} entities, {self._linked[end].n_unique():,} linked."
            for end, (triples, entities) in zip(("source", "target"), self.sizes, strict=True)
        ]
        no_links = f"No links: no pair reaches the threshold {self.threshold:g}."
        return [*sides, *self.notes, self.outcome() if len(self._linked) else no_links]

    @cached_property
    def _linked(self) -> pl.DataFrame:
        return self.rows.filter(pl.col("confidence") >= self.threshold)


def lowest_threshold(settings: Settings) -> float:
    """The confidence from which shards report links. Later passes need the likely ones, whatever the threshold."""
    return MORE_LIKELY_THAN_NOT if settings.threshold is None else min(settings.threshold, MORE_LIKELY_THAN_NOT)


def ends(links: pl.DataFrame) -> Ints:
    """Rows of each link's two entities."""
    return links.select("start", "end").to_numpy()


def align_shards(
    name: str, inputs: ShardInputs, entity: Ints, partition: Partition, sure: pl.DataFrame, space: Workspace
) -> pl.DataFrame:
    """The links within the cores. Those of the `sure` links that lie in a shard's halo are given to it as known."""
    statements = inputs.route(partition.group[entity], partition.shards, space, cuts_edges=True)
    start, end = partition.group[ends(sure)].T
    row, shard = (partition.shards[start] * partition.shards[end]).nonzero()
    known = space.shuffle(len(statements.parts))
    in_halos = (
        sure[row].select("source", "target").with_columns(shard=shard).filter(partition.core[start[row]] != shard)
    )
    known.write(0, in_halos, by="shard")
    shares = (partition.shards.T @ np.bincount(partition.group) / len(partition.group)).tolist()
    return pl.concat(
        run(name, _align, enumerate(shares), inputs, statements, known, entity, partition.core[partition.group])
    )


def _align(
    job: tuple[int, float], inputs: ShardInputs, statements: Shuffle, known: Shuffle, entity: Ints, core: Ints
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

    links = _rows(result.above(lowest_threshold(settings)))
    start, end = (entity[inputs.nodes.numbers(links[name], side)] for side, name in enumerate(("source", "target")))
    # The halo lacks some of its neighbours and rivals. So only an entity's core may link it.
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
