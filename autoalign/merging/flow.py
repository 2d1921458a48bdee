"""The flow of a merge: read the inputs, place the links, then write one graph or one table."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from autoalign.arguments import check_merge_arguments
from autoalign.errors import AutoAlignError
from autoalign.io.files import PathLike, check_outputs
from autoalign.io.graphs import GraphInput
from autoalign.io.inputs import all_input_files, listed_inputs
from autoalign.io.links.known import Known, known_name, listing_of
from autoalign.io.links.reading import without_candidates
from autoalign.io.rdf.writing import check_syntax, write_graph
from autoalign.io.tables.writing import TABLE_EXTENSIONS, write_frame
from autoalign.merging.fusion import Survivorship, fuse_clusters
from autoalign.merging.graphs import merge_clusters, merge_pair
from autoalign.merging.inputs import read_inputs
from autoalign.merging.joins import join_pair
from autoalign.merging.links import ClusterLinks, PairLinks, place_links
from autoalign.result.clustering import Clustering
from autoalign.settings import Join, Settings


@dataclass(frozen=True, eq=False)
class Outcome:
    summary: str
    table: pl.DataFrame | None = None


def merge(
    *inputs: GraphInput | Sequence[GraphInput],
    links: Known,
    output: PathLike | None = None,
    clusters: bool = False,
    join: Join | None = None,
    keep: str | Sequence[str] = (),
    date_column: str | None = None,
    provenance: bool = False,
    **options: Any,
) -> pl.DataFrame | None:
    """Join linked rows side by side, or make one row of each cluster, and return that table.

    `links` is a run's result, a file, a frame or pairs. If `output` names an RDF file, a merged graph is written there
    and nothing is returned. The other arguments are the options of the command.
    """
    survivorship = Survivorship.of(keep, date_column, provenance)
    path = None if output is None else Path(output)
    return run_merge(listed_inputs(inputs), links, path, Settings.of(options), clusters, join, survivorship).table


def run_merge(
    sources: Sequence[GraphInput],
    links: Known,
    output: Path | None,
    settings: Settings,
    as_clusters: bool,
    join: Join | None,
    survivorship: Survivorship,
) -> Outcome:
    check_merge_arguments(sources, settings)
    rdf_output = output if output and output.suffix.lower() not in TABLE_EXTENSIONS else None
    if rdf_output:
        check_syntax(rdf_output)
        if join or survivorship.rules:
            raise AutoAlignError(f"{'--join' if join else '--keep'} has no effect on a merged graph")
    if output:
        check_outputs([output], all_input_files([*sources, links], settings.format))

    name = known_name(links, "links")
    listing = without_candidates(listing_of(links, "links"), name)
    inputs = read_inputs(sources, settings, as_rdf=bool(rdf_output))
    placed = place_links(listing, inputs, name, as_clusters)

    if rdf_output:
        graph = merge_pair(inputs, placed.links) if isinstance(placed, PairLinks) else merge_clusters(inputs, placed)
        write_graph(rdf_output, graph.quads())
        return Outcome(graph.summary())
    if isinstance(placed, PairLinks) and not survivorship.rules:
        table = join_pair(*inputs, links=placed, join=join)
        outcome = Outcome(f"{len(table):,} rows, {len(placed.links):,} of them from both inputs", table)
    elif join:
        raise AutoAlignError("--join needs links from one input to a second, and neither --clusters nor --keep")
    else:
        cluster_of = links.cluster_of if isinstance(links, Clustering) else listing.cluster_of
        table = fuse_clusters(inputs, ClusterLinks.of(placed, inputs), survivorship, cluster_of)
        outcome = Outcome(f"{len(table):,} rows, one for each cluster", table)
    if output:
        write_frame(output, table)
    return outcome
