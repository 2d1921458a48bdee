"""The three methods. Each builds on the one before."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from autoalign.embedding.model import Model
from autoalign.embedding.nmn import NeighbourhoodMatchingNetwork
from autoalign.evidence.catalogue import built_in_evidence
from autoalign.evidence.images import ImageEvidence
from autoalign.evidence.overlap import Overlap
from autoalign.evidence.protocol import Evidence, Pairs
from autoalign.matching import terms
from autoalign.matching.candidates import Candidates
from autoalign.matching.collective import Matcher
from autoalign.matching.fusion import Fusion
from autoalign.matching.inference import infer
from autoalign.matching.similarity import nearest_pairs
from autoalign.schema.pairs import TermPair, term_pairs
from autoalign.task import Task

_EPOCHS, _EPOCHS_AS_EVIDENCE = 6, 2


@dataclass(frozen=True, eq=False)
class Findings:
    candidates: Candidates
    type_pairs: list[TermPair]
    predicate_pairs: list[TermPair]
    threshold: float | None = None  # none where the confidences are probabilities, which suggest their own
    unreported: Pairs = field(default_factory=Pairs)


def published(task: Task) -> Findings:
    model = _trained(task, task.settings.epochs or _EPOCHS)
    candidates = infer(model, task.rules, task.settings, task.rules.accepted)
    predicates = term_pairs(task.source.graph.predicates, task.target.graph.predicates, *model.predicate_pairs())
    return Findings(candidates, task.types.pairs, predicates, model.threshold)


def full(task: Task) -> Findings:
    source, target, settings, rules = task.source, task.target, task.settings, task.rules
    model = _trained(task, settings.epochs if settings.epochs and settings.method == "full" else _EPOCHS_AS_EVIDENCE)
    further = Pairs()
    if settings.top_k and settings.method == "full":
        further = nearest_pairs(model, *rules.open_nodes(rules.linkable), "cosine", settings.top_k, both_ways=False)[0]
    vectors = model.vectors()
    del model  # its other tables are as large again
    overlap = Overlap(source, target)
    evidence = built_in_evidence(source, target, overlap, task.types.pairs, vectors, task.encoder, settings.without)
    evidence += _added_evidence(task)
    matcher = Matcher(evidence, Fusion(source, target, settings.adaptive_weights), rules, settings.seed)
    beliefs = matcher.run()
    candidates = matcher.candidates(further)

    links = beliefs.pairs[beliefs.probability > 0.5]
    overlap.update(beliefs)
    types = terms.strongest([*task.types.pairs, *terms.type_pairs(source, target, links)])
    predicates = terms.predicate_pairs(source.graph, target.graph, overlap)
    return Findings(candidates, types, predicates, unreported=links[~rules.can_link(links)])


def nmn(task: Task) -> Findings:
    found, links = Findings(Candidates.none(), task.types.pairs, []), task.rules.accepted
    if not len(links):
        found = full(task)
        links = found.candidates.pairs[found.candidates.chosen & (found.candidates.confidence >= 0.9)]
    origin = "known links" if len(task.rules.accepted) else "confident links of the full method"
    task.notes.append(f"The network was trained on {len(links):,} {origin}.")
    network = NeighbourhoodMatchingNetwork(task.source, task.target, task.encoder, task.settings)
    network.train(task.settings.epochs or network.epochs, (links.source, links.target))
    return replace(found, candidates=infer(network, task.rules, task.settings, links), threshold=network.threshold)


METHODS: dict[str, Callable[[Task], Findings]] = {"autoalign": published, "full": full, "nmn": nmn}


def _trained(task: Task, epochs: int) -> Model:
    accepted = task.rules.accepted
    model = Model(task.source, task.target, task.types.pairs, task.settings)
    model.train(epochs, (accepted.source, accepted.target))
    return model


def _added_evidence(task: Task) -> list[Evidence]:
    added = [make(task.source, task.target) for make in task.extra_evidence]
    if task.pictures:
        images = ImageEvidence(task.source, task.target, *task.pictures, task.settings.image_predicates)
        task.notes.append(images.summary)
        added.append(images)
    return added
