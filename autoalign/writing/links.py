"""Writes links in the format that a file's extension names."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from autoalign.core.cells import row
from autoalign.core.link import Link
from autoalign.errors import AutoAlignError
from autoalign.files import PathLike, write_text
from autoalign.writing.oaei import alignment_xml
from autoalign.writing.sssom import sssom_table
from autoalign.writing.triples import link_triples

Format = Callable[[Sequence[Link]], Iterable[str]]


def _table(links: Sequence[Link]) -> Iterator[str]:
    yield row("source", "target", "confidence")
    yield from (row(link.source, link.target, link.confidence) for link in links)


def _table_with_relations(links: Sequence[Link]) -> Iterator[str]:
    yield row("source", "target", "confidence", "relation")
    yield from (row(link.source, link.target, link.confidence, link.relation) for link in links)


_FORMATS: dict[str, Format] = {
    ".nt": link_triples,
    ".ttl": link_triples,
    ".sssom.tsv": sssom_table,
    ".tsv": _table,
    ".rdf": alignment_xml,
}


def format_of(path: Path) -> Format:
    for extension, format in _FORMATS.items():
        if path.name.lower().endswith(extension):
            return format
    raise AutoAlignError(f"{path}: the extension must name a format: {', '.join(_FORMATS)}")


def write_links(file: PathLike, links: Sequence[Link], with_relations: bool = False) -> None:
    """`with_relations` gives a plain table the column that tells an inverse from an equivalent."""
    format = format_of(Path(file))
    write_text(Path(file), (_table_with_relations if with_relations and format is _table else format)(links))
