"""Scores a file of links or of candidates."""

from collections.abc import Callable, Iterator
from pathlib import Path

from autoalign.describing.degrees import degree_classes
from autoalign.describing.entities import Entities
from autoalign.errors import AutoAlignError
from autoalign.evaluation.metrics import accuracy, judged, ranking
from autoalign.evaluation.reference import read_reference, read_scope
from autoalign.reading.graphs import read_graph
from autoalign.reading.links import read_links


def score_file(file: Path, gold: Path, scope: Path | None, exclude: Path | None, source: Path | None) -> Iterator[str]:
    """With a `source` graph, the whole score is followed by one for each range of degrees."""
    found, covered = read_links(file), read_scope(scope)
    excluded = {start for start, _ in read_links(exclude).links} if exclude else set()
    if not (reference := {link for link in read_reference(gold) if link[0] not in excluded}):
        raise AutoAlignError(f"{exclude} excludes every reference link")

    def score(counts: Callable[[str], bool]) -> str:
        wanted = {link for link in reference if counts(link[0])}
        if found.scores is not None:
            return f"{ranking(found.links, found.scores, wanted)}"
        return f"{accuracy(judged((link for link in found.links if counts(link[0])), covered), wanted)}"

    yield from score(lambda iri: iri not in excluded).split("\n")
    if exclude:
        yield f"{len(reference):,} reference links were left to score"
    if source:
        side = Entities(read_graph(source))
        for label, members in degree_classes(side.degrees).items():
            iris = {iri for iri, is_member in zip(side.graph.nodes, members, strict=True) if is_member} - excluded
            if size := sum(start in iris for start, _ in reference):
                yield f"degree {label:<7} {size:>7,} links  " + score(iris.__contains__).split("\n")[0]
