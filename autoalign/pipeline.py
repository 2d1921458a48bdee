"""The flow of a run: read, align types, train embeddings, gather evidence, match."""

from collections.abc import Callable, Sequence
from typing import Any

from autoalign.alignment import Alignment
from autoalign.evidence.protocol import Evidence
from autoalign.files import PathLike
from autoalign.graph.entities import Entities
from autoalign.graph.reading import GraphInput
from autoalign.llm.advisers import ChatModel
from autoalign.matching.thresholds import own_threshold
from autoalign.methods import METHODS
from autoalign.schema.types import TypeAlignment
from autoalign.settings import Settings
from autoalign.task import Task


def align(
    source: GraphInput,
    target: GraphInput | None = None,
    *,
    llm: ChatModel | None = None,
    known: PathLike | None = None,
    evidence: Sequence[Callable[[Entities, Entities], Evidence]] = (),
    **options: Any,
) -> Alignment:
    """Link the entities of two graphs, each a file, a folder or an rdflib graph.

    `target` may be left out where `source` is a benchmark folder. `llm` is a name such as "openai:MODEL", or a
    LangChain chat model. `known` is a file of links or decisions. Each of `evidence` makes one more kind of
    evidence from the two graphs. `options` are the fields of `Settings`.
    """
    settings = Settings(**options)
    task = Task(source, target, settings, llm, known, evidence)
    found = METHODS[settings.method](task)
    candidates = found.candidates.finished(task.rules.accepted)
    result = Alignment(
        source=task.source,
        target=task.target,
        eligible=task.rules.linkable,
        candidates=candidates,
        unreported=found.unreported,
        rejected=task.rules.rejected,
        threshold=found.threshold or own_threshold(candidates.confidence[candidates.chosen]),
        type_pairs=found.type_pairs,
        predicate_pairs=found.predicate_pairs,
        settings=settings.public(),
        notes=task.notes,
        inputs=task.inputs,
    )
    return result.cut(settings.threshold, settings.min_precision)


def align_types(
    source: GraphInput, target: GraphInput | None = None, *, llm: ChatModel | None = None, **options: Any
) -> TypeAlignment:
    """Type alignment alone. The arguments are those of `align`."""
    return Task(source, target, Settings(**options), llm).types
