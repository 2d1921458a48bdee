"""The entry points of the neural methods. Each takes and gives plain data, with no tensors."""

from dataclasses import replace

from autoalign.core.arrays import Floats
from autoalign.core.dense import Encoder
from autoalign.entities.term_pairs import term_pairs
from autoalign.neural.inference import infer
from autoalign.neural.model import Model
from autoalign.neural.nmn import NeighbourhoodMatchingNetwork
from autoalign.neural.training_set import TrainingSet, training_set
from autoalign.task import Solution, Task

_EPOCHS, _EPOCHS_AS_EVIDENCE = 6, 2
_CONFIDENT = 0.9


def published_method(task: Task) -> Solution:
    model = _trained(training_set(task), task.settings.epochs or _EPOCHS)
    candidates = infer(model, task.rules, task.settings, task.rules.accepted)
    predicates = term_pairs(task.source.graph.predicates, task.target.graph.predicates, *model.predicate_pairs())
    return Solution(candidates, task.type_pairs, predicates, model.threshold)


def embed(training: TrainingSet) -> tuple[Floats, Floats]:
    """The published method's vector for each node, as evidence for the full method."""
    asked = training.settings.epochs if training.settings.method == "full" else None
    source, target = _trained(training, asked or _EPOCHS_AS_EVIDENCE).vectors()
    return source.cpu().numpy(), target.cpu().numpy()


def neighbourhood_matching(task: Task, encoder: Encoder | None, earlier: Solution | None) -> Solution:
    """Trained on the confident links of an `earlier` solution, or else on the known links."""
    links, origin = task.rules.accepted, "known links"
    if earlier:
        found = earlier.candidates
        links = found.pairs[found.chosen & (found.confidence >= _CONFIDENT)]
        origin = "confident links of the full method"
    network = NeighbourhoodMatchingNetwork(task.source, task.target, encoder, task.settings)
    network.train(task.settings.epochs or network.epochs, (links.source, links.target))
    candidates = infer(network, task.rules, task.settings, links)
    notes = [f"The network was trained on {len(links):,} {origin}."]
    if earlier:
        return replace(earlier, candidates=candidates, threshold=network.threshold, notes=earlier.notes + notes)
    return Solution(candidates, task.type_pairs, [], network.threshold, notes=notes)


def _trained(training: TrainingSet, epochs: int) -> Model:
    model = Model(training)
    model.train(epochs, training.known.ends)
    return model
