"""Scores a file of links or of candidates."""

from collections.abc import Callable, Iterator
from pathlib import Path

from autoalign.entities.entities import Entities, degree_classes
from autoalign.errors import AutoAlignError
from autoalign.evaluation.clusters import all_pairs, lists_clusters
from autoalign.evaluation.metrics import IriPair, accuracy, judged, ranking
from autoalign.evaluation.reference import read_scope
from autoalign.io.files import check_outputs
from autoalign.io.graphs import read_input
from autoalign.io.inputs import all_input_files
from autoalign.io.links.reading import read_links
from autoalign.io.tables.writing import check_table, text_frame, write_frame
from autoalign.settings import Settings


def score_file(
    file: Path,
    gold: Path,
    scope: Path | None,
    exclude: Path | None,
    source: Path | None,
    errors: Path | None = None,
    as_clusters: bool = False,
) -> Iterator[str]:
    """With a `source` graph, the whole score is followed by one for each range of degrees."""
    if errors:
        check_table(errors)
        check_outputs([errors], all_input_files([file, gold, scope, exclude, source], None))
    found, covered = read_links(file), read_scope(scope)
    known = read_links(exclude).links if exclude else []
    excluded = {start for start, _ in known}
    listed = read_links(gold)
    made, whole = set(found.links), set(listed.links)
    if as_clusters := as_clusters or found.is_of_clusters or listed.is_of_clusters or lists_clusters(whole):
        if found.scores is not None:
            raise AutoAlignError(f"{file}: it holds ranked candidates; clusters are scored by their links")
        if source:
            raise AutoAlignError("--by-degree needs links from a source to a target, not clusters")
        made, whole = all_pairs(made), all_pairs(whole)
    left_out = all_pairs(known) if as_clusters else {link for link in made | whole if link[0] in excluded}
    reference = whole - left_out
    if whole and not reference:
        raise AutoAlignError(f"{exclude} excludes every reference link")
    if found.scores is not None and (errors or not reference):
        raise AutoAlignError(f"{file}: it holds ranked candidates; --errors and an empty reference need links")
    links = judged(made - left_out, covered)

    def score(counts: Callable[[str], bool]) -> str:
        wanted = {link for link in reference if counts(link[0])}
        if found.scores is not None:
            return f"{ranking(found.links, found.scores, wanted)}"
        return f"{accuracy({link for link in links if counts(link[0])}, wanted)}"

    yield from score(lambda iri: True).split("\n")
    if as_clusters:
        yield f"scored as clusters, by their {len(links):,} pairs"
    if not reference:
        yield f"{gold} holds no links, so all {len(links):,} that were judged are wrong"
    if errors:
        yield _write_errors(errors, wrong=links - reference, missed=reference - links)
    if exclude:
        yield f"{len(reference):,} reference links were left to score"
    if source:
        side = Entities(read_input(source, Settings()))
        for label, members in degree_classes(side.degrees).items():
            iris = {iri for iri, is_member in zip(side.graph.nodes, members, strict=True) if is_member}
            if size := sum(start in iris for start, _ in reference):
                yield f"degree {label:<7} {size:>7,} links  " + score(iris.__contains__).split("\n")[0]


def _write_errors(path: Path, wrong: set[IriPair], missed: set[IriPair]) -> str:
    pairs = [*sorted(wrong), *sorted(missed)]
    columns = {
        "source": [source for source, _ in pairs],
        "target": [target for _, target in pairs],
        "error": ["wrong"] * len(wrong) + ["missed"] * len(missed),
    }
    write_frame(path, text_frame(columns), ids=("source", "target"))
    return f"Wrote {path}: {len(wrong):,} wrong and {len(missed):,} missed."
