"""The files that a command is asked to write."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self, cast

from typer import Context

from autoalign.errors import AutoAlignError
from autoalign.io.files import check_outputs
from autoalign.io.links.writing import format_of
from autoalign.io.tables.writing import check_table
from autoalign.result.alignment import Alignment
from autoalign.result.clustering import Clustering
from autoalign.result.decision_file import DECISIONS
from autoalign.result.saving import INDEX, check_destination, save
from autoalign.review.commands import shareable
from autoalign.review.report import write_report


@dataclass(frozen=True)
class Outputs:
    output: Sequence[Path] | None
    report: Path | None
    type_pairs: Path | None
    predicate_pairs: Path | None
    candidates: Path | None = None
    top_k: int | None = None
    clusters: Path | None = None
    changes: Path | None = None
    previous: Path | None = None
    save: Path | None = None
    context: Context | None = None  # of a command that starts a run; its `obj` is the command's arguments

    @classmethod
    def among(cls, arguments: dict[str, Any]) -> Self:
        return cls(**{field.name: arguments[field.name] for field in fields(cls) if field.name in arguments})

    def check(self, inputs: Iterable[Path]) -> None:
        links = [path for path in (*(self.output or ()), self.type_pairs, self.predicate_pairs) if path]
        files = links + [path for path in (self.report, self.candidates, self.clusters, self.changes) if path]
        if not files and not self.save:
            raise AutoAlignError("nothing to write: give -o FILE")
        if self.top_k and not (self.candidates or self.save):
            raise AutoAlignError("--top-k has no effect without --candidates")
        for path in links:
            format_of(path)
        if self.changes and not self.previous:
            raise AutoAlignError("--changes needs --previous")
        for path in filter(None, (self.clusters, self.changes)):
            check_table(path)
        if self.candidates and self.candidates.suffix.lower() in (".nt", ".ttl", ".rdf", ".csv", ".parquet"):
            raise AutoAlignError(f"{self.candidates}: candidates are written as .tsv")
        if self.save:
            check_destination(self.save, inputs := tuple(inputs))
            if any(path.resolve() in (self.save.resolve(), self.save.resolve() / INDEX) for path in files):
                raise AutoAlignError(f"{self.save} is named as an output twice")
            if not self.save.exists():  # saving makes this folder before anything else goes into it
                files = [path for path in files if path.resolve().parent != self.save.resolve()]
        check_outputs(files, [*inputs, *(self.previous / name for name in (INDEX, DECISIONS) if self.previous)])

    def write(self, result: Alignment) -> list[Path]:
        if self.clusters and not isinstance(result, Clustering):
            raise AutoAlignError("--clusters needs a run of `autoalign cluster`")
        if self.context:
            result = replace(result, command=shareable(self.context.obj))
        writers = [
            (self.save, lambda path: save(result, path)),
            *((path, result.write) for path in self.output or ()),
            (self.clusters, lambda path: cast(Clustering, result).write_clusters(path)),
            (self.changes, result.write_changes),
            (self.candidates, lambda path: result.write_candidates(path, self.top_k)),
            (self.type_pairs, result.write_type_pairs),
            (self.predicate_pairs, result.write_predicate_pairs),
            (self.report, lambda path: write_report(result, path)),
        ]
        for path, write in writers:
            if path:
                write(path)
        return [path for path, _ in writers if path]
