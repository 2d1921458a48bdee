"""Trains the published model as evidence for the full method. Only the process that trains imports PyTorch."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from autoalign.core.background import Worker
from autoalign.core.dense import Vectors, as_bytes
from autoalign.core.graph import Graph
from autoalign.core.parallel import CORES
from autoalign.core.vocabulary import TYPE_PREDICATES
from autoalign.neural.training_set import TrainingSet, training_set
from autoalign.settings import Settings
from autoalign.task import Task

_OWN_SETTINGS = {"value_encoder", "aggregation", "transitivity", "dimensions", "epochs"}
_TRIPLES_WORTH_A_PROCESS = 30_000  # with fewer, starting a process takes longer than it saves


def earns_its_time(task: Task) -> bool:
    """Whether to train. With no edges the embedding only repeats the evidence of words, so it must be asked for."""
    has_edges = bool(task.source.degrees.any() or task.target.degrees.any())
    return has_edges or "words" in task.settings.without or not _OWN_SETTINGS.isdisjoint(task.settings.changed())


def start_early(trainer: Worker, graphs: Sequence[Graph], settings: Settings) -> None:
    """Where large graphs will be trained on, their process loads PyTorch while this one describes them."""
    has_edges = not all(graph.using(graph.edges, TYPE_PREDICATES).all() for graph in graphs)
    if has_edges and _are_worth_a_process(graphs) and settings.method == "full" and "embedding" not in settings.without:
        trainer.start("autoalign.neural.methods")


def _are_worth_a_process(graphs: Sequence[Graph]) -> bool:
    return CORES > 1 and sum(map(len, graphs)) > _TRIPLES_WORTH_A_PROCESS


class Embedding(ExitStack):
    """A call gives each graph's vectors, and waits for the training. Leaving the context stops the training."""

    def __init__(self, task: Task, trainer: Worker) -> None:
        super().__init__()
        self._task, self._trainer = task, self.enter_context(trainer)
        self._vectors: tuple[Vectors, Vectors] | None = None
        self._obtain: Callable[[], tuple[Vectors, Vectors]] = lambda: _train(training_set(task))

    def start(self) -> None:
        """Trains large graphs in a second process, and small ones at once."""
        if _are_worth_a_process([self._task.source.graph, self._task.target.graph]):
            self._obtain = self._trainer.submit(_train, training_set(self._task))
        else:
            self()

    def __call__(self) -> tuple[Vectors, Vectors]:
        self._vectors = self._vectors or self._obtain()
        return self._vectors


def _train(training: TrainingSet) -> tuple[Vectors, Vectors]:
    from autoalign.neural.methods import embed

    source, target = embed(training)
    return as_bytes(source), as_bytes(target)
