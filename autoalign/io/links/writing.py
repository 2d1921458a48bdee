"""Writes links in the format that a file's extension names."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autoalign.core.link import Link
from autoalign.errors import AutoAlignError
from autoalign.io.files import PathLike, write_text
from autoalign.io.links.oaei import alignment_xml
from autoalign.io.links.sssom import sssom_table
from autoalign.io.rdf.triples import link_triples
from autoalign.io.tables.cells import row
from autoalign.io.tables.writing import text_frame, write_frame, write_frames

if TYPE_CHECKING:
    import polars

Format = Callable[[Iterable[Link]], Iterable[str]]
Labels = tuple[Callable[[str], str | None], Callable[[str], str | None]]  # the name of a source, and of a target
RowNumbers = Mapping[str, Callable[[str], int]]  # for "source" or "target", if its ids are hashes: each id's row


def _table(links: Iterable[Link]) -> Iterator[str]:
    yield row("source", "target", "confidence")
    yield from (row(link.source, link.target, link.confidence) for link in links)


def _table_with_relations(links: Iterable[Link]) -> Iterator[str]:
    yield row("source", "target", "confidence", "relation")
    yield from (row(link.source, link.target, link.confidence, link.relation) for link in links)


_FORMATS: dict[str, Format] = {
    ".nt": link_triples,
    ".ttl": link_triples,
    ".sssom.tsv": sssom_table,
    ".tsv": _table,
    ".rdf": alignment_xml,
}
_FRAMES = (".csv", ".parquet")


def format_of(path: Path) -> str:
    for extension in (*_FORMATS, *_FRAMES):
        if path.name.lower().endswith(extension):
            return extension
    raise AutoAlignError(f"{path}: the extension must name a format: {', '.join((*_FORMATS, *_FRAMES))}")


def write_links(
    file: PathLike,
    links: Sequence[Link],
    with_relations: bool = False,
    labels: Labels | None = None,
    rows: RowNumbers | None = None,
) -> None:
    """Writes the links. `with_relations` adds to a plain table the column that tells an inverse from an equivalent."""
    path = Path(file)
    if (extension := format_of(path)) in _FRAMES:
        write_frame(path, link_frame(links, with_relations, labels, rows), ids=("source", "target"))
    else:
        format = _table_with_relations if with_relations and extension == ".tsv" else _FORMATS[extension]
        write_text(path, format(links))


def stream_links(path: Path, batches: Iterator[tuple[Sequence[Link], Labels]]) -> None:
    """As `write_links`, for links that come in one or more batches."""
    if (extension := format_of(path)) in _FRAMES:
        write_frames(path, (link_frame(links, labels=labels) for links, labels in batches), ids=("source", "target"))
    else:
        write_text(path, _FORMATS[extension](link for links, _ in batches for link in links))


def link_frame(
    links: Sequence[Link], with_relations: bool = False, labels: Labels | None = None, rows: RowNumbers | None = None
) -> "polars.DataFrame":
    import polars as pl

    columns: dict[str, list[Any]] = {
        "source": [link.source for link in links],
        "target": [link.target for link in links],
    }
    if with_relations:
        columns["relation"] = [link.relation for link in links]
    if labels:
        columns["source_label"] = [labels[0](link.source) for link in links]
        columns["target_label"] = [labels[1](link.target) for link in links]
    confidences = pl.Series("confidence", [link.confidence for link in links], pl.Float64)
    numbers = (
        pl.Series(f"{end}_row", list(map(row_of, columns[end])), pl.Int64) for end, row_of in (rows or {}).items()
    )
    return text_frame(columns).insert_column(2, confidences).with_columns(numbers)
