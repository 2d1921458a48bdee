"""Reads links and decisions, in whichever form they come."""

from collections.abc import Iterable
from pathlib import Path

from autoalign.core import vocabulary
from autoalign.core.link import BARE_ID_PREFIX
from autoalign.errors import AutoAlignError
from autoalign.io.archives import is_archive
from autoalign.io.files import PathLike
from autoalign.io.graphs import read_statements
from autoalign.io.inputs import syntax_of
from autoalign.io.links.listing import IdPair, Listing
from autoalign.io.links.oaei import is_alignment, read_alignment
from autoalign.io.links.tables import read_table
from autoalign.io.rdf.benchmark_folders import read_ids, rows
from autoalign.io.rdf.syntax import fault

_CODED = ("ref_ent_ids", "sup_ent_ids")


def read_links(file: PathLike) -> Listing:
    path = Path(file)
    if path.is_dir():
        return _from_benchmark(path)
    if path.name in _CODED:
        return Listing(_decoded(path))
    if syntax_of(path) is None and not is_archive(path):
        return read_table(path)
    listing = read_alignment(path) if syntax_of(path) == "rdf" and is_alignment(path) else _from_rdf(path)
    confidences = dict(zip(_without_prefix(listing.confidences), listing.confidences.values(), strict=True))
    return Listing(_without_prefix(listing.links), _without_prefix(listing.rejected), confidences=confidences)


def read_decisions(file: PathLike) -> Listing:
    """The accepted and the rejected links of a file. Ranked candidates are refused."""
    return without_candidates(read_links(file), file)


def without_candidates(listing: Listing, file: PathLike) -> Listing:
    """Refuses ranked candidates, with several targets for a source."""
    if listing.scores is not None and len({source for source, _ in listing.links}) < len(listing.links):
        raise AutoAlignError(f"{file}: it holds ranked candidates, not links")
    return listing


def _from_rdf(path: Path) -> Listing:
    listing, others = Listing(), 0
    for subject, predicate, value, tag in read_statements(path):
        if predicate in vocabulary.EQUIVALENCES and tag is None:
            listing.links.append((subject, value))
        elif predicate == vocabulary.DIFFERENT_FROM and tag is None:
            listing.rejected.append((subject, value))
        else:
            others += 1
    if others and not listing.links and not listing.rejected:
        raise AutoAlignError(f"{path}: it holds triples, but no owl:sameAs links")
    return listing


def _without_prefix(pairs: Iterable[IdPair]) -> list[IdPair]:
    return [(source.removeprefix(BARE_ID_PREFIX), target.removeprefix(BARE_ID_PREFIX)) for source, target in pairs]


def _from_benchmark(folder: Path) -> Listing:
    if (folder / "ent_links").exists():
        return read_table(folder / "ent_links")
    if not (coded := [folder / name for name in _CODED if (folder / name).exists()]):
        raise AutoAlignError(f"{folder}: the folder holds neither ent_links nor ref_ent_ids")
    return Listing([link for path in coded for link in _decoded(path)])


def _decoded(path: Path) -> list[tuple[str, str]]:
    sources, targets = (read_ids(path.with_name(f"ent_ids_{side}")) for side in (1, 2))
    links = []
    for line, cells in rows(path, 2):
        source, target = map(str.strip, cells)
        if source not in sources or target not in targets:
            raise fault(path, "an entity's number is not in ent_ids_1 or ent_ids_2", line)
        links.append((sources[source], targets[target]))
    return links
