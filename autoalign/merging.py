"""The flow of a merge: two inputs and their links in, one graph or one table out."""

from collections.abc import Sequence
from pathlib import Path

from autoalign.core.listing import Listing
from autoalign.describing.hints import check_id_columns
from autoalign.errors import AutoAlignError
from autoalign.files import check_outputs
from autoalign.progress import stage
from autoalign.reading.graphs import read_dataset
from autoalign.reading.inputs import all_input_files
from autoalign.reading.known import locate
from autoalign.reading.links import read_decisions
from autoalign.reading.tables.opening import open_table
from autoalign.reading.tables.rows import Named, name_rows, row_iri
from autoalign.settings import Settings
from autoalign.writing.frames import TABLE_EXTENSIONS, text_frame, write_frame
from autoalign.writing.graphs import check_syntax, write_graph
from autoalign.writing.joining import join_tables
from autoalign.writing.merging import merge_graphs

_SIDES = ("source", "target")


def merge_files(source: Path, target: Path, links: Path, output: Path, settings: Settings) -> str:
    """Says what was written."""
    if not (is_join := output.suffix.lower() in TABLE_EXTENSIONS):
        check_syntax(output)
    check_outputs([output], all_input_files([source, target, links], settings.format))
    listing = read_decisions(links)
    opened = (open_table(path, settings.format) for path in (source, target))
    tables = [name_rows(table, settings.id_column) if table else None for table in opened]
    check_id_columns(settings.id_column, [table.id_column for table in tables if table])
    if not is_join:
        return _merge((source, target), tables, listing, links, output, settings)
    if not (tables[0] and tables[1]):
        raise AutoAlignError(f"{output}: only two tables are joined as a table; write .ttl, .nt, .trig or .nq")
    pairs = locate(listing, set(tables[0].ids), set(tables[1].ids), links).links
    joined = text_frame(join_tables(tables[0], tables[1], pairs))
    write_frame(output, joined)
    return f"{len(joined):,} rows, {len(pairs):,} of them from both tables"


def _merge(
    paths: Sequence[Path], tables: list[Named | None], listing: Listing, links: Path, output: Path, settings: Settings
) -> str:
    with stage("Reading"):
        graphs = [
            table.dataset(_SIDES[at]) if table else read_dataset(path, at + 1, settings.format, settings.skip_bad_lines)
            for at, (path, table) in enumerate(zip(paths, tables, strict=True))
        ]

    def iri(at: int, name: str) -> str:
        return row_iri(_SIDES[at], name) if tables[at] else name

    source_ids, target_ids = (set(table.ids) if table else graph for table, graph in zip(tables, graphs, strict=True))
    pairs = [(iri(0, start), iri(1, end)) for start, end in locate(listing, source_ids, target_ids, links).links]
    merged = merge_graphs(graphs[0], graphs[1], pairs)
    write_graph(output, merged.quads())
    return f"{len(graphs[0]):,} + {len(graphs[1]):,} triples, with {len(merged.aliases):,} IRIs unified"
