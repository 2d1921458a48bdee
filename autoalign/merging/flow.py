"""The flow of a merge: inputs and their links in, one graph or one table out."""

from collections.abc import Sequence
from pathlib import Path

from autoalign.clustering.decisions import locate_among
from autoalign.clustering.roster import Roster, input_names
from autoalign.core.progress import stage
from autoalign.entities.hints import check_id_columns
from autoalign.errors import AutoAlignError
from autoalign.io.files import check_outputs
from autoalign.io.graphs import read_dataset
from autoalign.io.inputs import all_input_files
from autoalign.io.links.known import locate
from autoalign.io.links.listing import Listing
from autoalign.io.links.reading import read_decisions
from autoalign.io.rdf.writing import check_syntax, write_graph
from autoalign.io.tables.opening import open_table
from autoalign.io.tables.rows import Named, name_rows, row_iri
from autoalign.io.tables.writing import TABLE_EXTENSIONS, text_frame, write_frame
from autoalign.merging.clusters import Input, fuse_rows, merge_clusters, needs_clusters, roster_of
from autoalign.merging.graphs import Merged, merge_graphs
from autoalign.merging.tables import join_tables
from autoalign.settings import Settings

_SIDES = ("source", "target")


def merge_files(paths: Sequence[Path], links: Path, output: Path, settings: Settings, as_clusters: bool = False) -> str:
    """Says what was written."""
    if not _is_table(output):
        check_syntax(output)
    check_outputs([output], all_input_files([*paths, links], settings.format))
    listing = read_decisions(links)
    inputs = _read(paths, output, settings)
    is_pair = len(paths) == 2 and not as_clusters
    if is_pair and paths[0].samefile(paths[1]):  # a benchmark folder holds both graphs
        return _merge_pair(inputs, listing, links, output)
    roster = roster_of(inputs, input_names(paths), listing)
    if is_pair and not needs_clusters(listing, roster):
        return _merge_pair(inputs, listing, links, output)
    return _merge_clusters(inputs, roster, listing, links, output)


def _read(paths: Sequence[Path], output: Path, settings: Settings) -> list[Input]:
    opened = (open_table(path, settings.format) for path in paths)
    tables = [name_rows(table, settings.id_column) if table else None for table in opened]
    check_id_columns(settings.id_column, [table.id_column for table in tables if table])
    if _is_table(output) and not all(tables):
        raise AutoAlignError(
            f"{output}: only two tables, or clusters of rows, make a table; write .ttl, .nt, .trig or .nq"
        )
    with stage("Reading"):
        return [
            table or read_dataset(path, number, settings.format, settings.skip_bad_lines)
            for number, (path, table) in enumerate(zip(paths, tables, strict=True), 1)
        ]


def _merge_pair(inputs: Sequence[Input], listing: Listing, links: Path, output: Path) -> str:
    source_ids, target_ids = (set(one.ids) if isinstance(one, Named) else one for one in inputs)
    pairs = locate(listing, source_ids, target_ids, links).links
    if _is_table(output):
        source, target = _tables(inputs)
        joined = text_frame(join_tables(source, target, pairs))
        write_frame(output, joined)
        return f"{len(joined):,} rows, {len(pairs):,} of them from both tables"

    def iri(at: int, name: str) -> str:
        return row_iri(_SIDES[at], name) if isinstance(inputs[at], Named) else name

    graphs = [one.dataset(side) if isinstance(one, Named) else one for one, side in zip(inputs, _SIDES, strict=True)]
    return _write(output, merge_graphs(graphs[0], graphs[1], [(iri(0, start), iri(1, end)) for start, end in pairs]))


def _merge_clusters(inputs: Sequence[Input], roster: Roster, listing: Listing, links: Path, output: Path) -> str:
    if listing.links and not any(all(map(roster.meant_by, link)) for link in listing.links):
        raise AutoAlignError(f"{links}: none of its links is between entities of the inputs; give LINKS last")
    pairs = locate_among(listing, roster, links).links
    if not _is_table(output):
        return _write(output, merge_clusters(inputs, roster, pairs))
    fused = text_frame(fuse_rows(_tables(inputs), roster, pairs))
    write_frame(output, fused)
    return f"{len(fused):,} rows, one for each cluster"


def _write(output: Path, merged: Merged) -> str:
    write_graph(output, merged.quads())
    sizes = " + ".join(f"{len(graph):,}" for graph in merged.graphs)
    return f"{sizes} triples, with {len(merged.aliases):,} IRIs unified"


def _tables(inputs: Sequence[Input]) -> list[Named]:
    return [one for one in inputs if isinstance(one, Named)]


def _is_table(output: Path) -> bool:
    return output.suffix.lower() in TABLE_EXTENSIONS
