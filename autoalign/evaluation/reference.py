"""Reference links. Nothing outside this folder reads them."""

from pathlib import Path

from autoalign.io.links.listing import IdPair
from autoalign.io.links.reading import read_links
from autoalign.io.streams import open_text


def read_reference(path: Path) -> set[IdPair]:
    """It is empty where the inputs share nothing."""
    return set(read_links(path).links)


def read_scope(path: Path | None) -> set[str] | None:
    if path is None:
        return None
    with open_text(path) as stream:
        return {line.strip() for line in stream}
