"""The flow of a run, top to bottom. Each stage takes and gives plain data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from autoalign.arguments import check_arguments, check_cluster_arguments, refuse_unused, refuse_unused_by_types
from autoalign.clustering.agreements import check_hints
from autoalign.clustering.barriers import Barriers
from autoalign.clustering.decisions import known_among
from autoalign.clustering.encoding import RememberingEncoder
from autoalign.clustering.joining import join
from autoalign.clustering.pairings import combine, pairings
from autoalign.clustering.pool import Pool
from autoalign.clustering.roster import input_names
from autoalign.core.collecting import rare_collections
from autoalign.core.pairs import Pairs
from autoalign.core.progress import stage, track
from autoalign.entities import types
from autoalign.entities.entities import Entities, describe_all, describe_pair
from autoalign.entities.pictures import Pictures, find_pictures
from autoalign.entities.rules import Rules, make_rules
from autoalign.evidence.kinds import built_in_evidence
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import Evidence
from autoalign.io.files import PathLike
from autoalign.io.graphs import GraphInput, read_all, read_pair
from autoalign.io.inputs import all_input_files, listed_inputs
from autoalign.io.links.known import Known, is_among, known_pairs, read_known, unplaced_decisions
from autoalign.io.memory import warn_if_too_large
from autoalign.linking.model import Model
from autoalign.linking.solving import match
from autoalign.llm.dry_run import DryRun
from autoalign.llm.judge.consulting import share_of_questions
from autoalign.llm.judge.judges import Judge
from autoalign.llm.prompting import ChatModel
from autoalign.neural.embedding import Embedding, earns_its_time, start_early
from autoalign.preparing import Models, open_models
from autoalign.result.alignment import Alignment
from autoalign.result.clustering import Clustering
from autoalign.result.previous import Previous, load_previous
from autoalign.settings import Settings
from autoalign.task import Solution, Task

EvidenceMaker = Callable[[Entities, Entities], Evidence]
PoolModels = Mapping[tuple[str, str], Model | None]  # by the names of two inputs


@rare_collections()
def align(
    source: GraphInput,
    target: GraphInput | None = None,
    *,
    llm: ChatModel | Judge | None = None,
    known: Known | None = None,
    previous: PathLike | Alignment | None = None,
    evidence: Sequence[EvidenceMaker] = (),
    **options: Any,
) -> Alignment:
    """Link the entities of two graphs or tables, each a file, a folder, a data frame or an rdflib graph.

    `target` may be left out where `source` is a benchmark folder. `llm` is a name such as "openai:MODEL", or a
    LangChain chat model. `known` is a file, a frame or pairs. `previous` is an earlier result or its folder, whose
    decisions carry over. Each of `evidence` makes one more kind of evidence from the two graphs.
    `options` are the fields of `Settings`.
    """
    settings = Settings.of(options)
    check_arguments(source, target, known, evidence)
    decisions, earlier_run = read_known(known), load_previous(previous, Alignment)
    refuse_unused(settings, llm, has_evidence=bool(evidence), has_known_links=bool(decisions and decisions.links))
    models = open_models(settings, llm)

    inputs = all_input_files(
        [source, target, known, settings.synonyms, settings.prompt, settings.judge_prompt], settings.format
    )
    warn_if_too_large([all_input_files([given], settings.format) for given in (source, target)], settings.format)
    graphs = read_pair(source, target, settings)
    with models.trainer:
        start_early(models.trainer, graphs, settings)
        sides = describe_pair(*graphs, settings)
        accepted, rejected = known_pairs(decisions, *graphs, known)
        earlier = Previous(earlier_run, *sides) if earlier_run else None
        if earlier:
            accepted, rejected = earlier.decisions_under(accepted, rejected)
        rules = make_rules(*sides, settings, accepted, rejected)
        notes = (
            [f"Known: {len(accepted):,} links accepted, {len(rejected):,} rejected."] if decisions or earlier else []
        )
        result = align_entities(*sides, rules, settings, models, evidence, notes)

    unplaced = unplaced_decisions(decisions, is_among(accepted + rejected, *graphs))
    result = replace(result, inputs=inputs, unplaced=unplaced).cut(settings.threshold, settings.min_precision)
    return earlier.continued_by(result) if earlier else result


def align_entities(
    source: Entities,
    target: Entities,
    rules: Rules,
    settings: Settings,
    models: Models,
    evidence: Sequence[EvidenceMaker] = (),
    notes: Sequence[str] = (),
    fitted: Model | None = None,
) -> Alignment:
    """The stages that follow reading and describing, for two whole graphs or for a shard of each."""
    aligned_types = _align_types(source, target, settings, models)
    task = Task(source, target, rules, aligned_types.pairs, settings, fitted, settings.judge or 0)
    solution = _after_dry_run(models.run(_solve, task, models, evidence), models)
    return Alignment.of(task, solution, [f"Types: {aligned_types.how}.", *notes, *models.notes], ())


@rare_collections()
def cluster(
    *inputs: GraphInput | Sequence[GraphInput],
    llm: ChatModel | Judge | None = None,
    known: Known | None = None,
    previous: PathLike | Alignment | None = None,
    evidence: Sequence[EvidenceMaker] = (),
    **options: Any,
) -> Clustering:
    """Find the duplicates in one graph or table, or the same thing across several, given singly or as a list.

    The other arguments are those of `align`.
    """
    settings = Settings.of(options)
    sources = listed_inputs(inputs)
    check_cluster_arguments(sources, known, evidence, settings)
    decisions, earlier_run = read_known(known), load_previous(previous, Clustering)
    refuse_unused(settings, llm, has_evidence=bool(evidence), has_known_links=bool(decisions and decisions.links))
    models = open_models(settings, llm)
    models = replace(models, encoder=models.encoder and RememberingEncoder(models.encoder))

    files, names = (
        all_input_files([*sources, known, settings.synonyms, settings.prompt, settings.judge_prompt], settings.format),
        input_names(sources),
    )
    sides = describe_all(read_all(sources, settings), settings)
    check_hints(sides, settings.must_agree)
    pool = Pool(sides, names, settings.type_predicates, settings.name, settings.ignore)
    accepted, rejected = known_among(decisions, pool, known)
    earlier = Previous(earlier_run, pool, pool) if earlier_run else None
    if earlier:
        accepted, rejected = earlier.decisions_under(accepted, rejected)

    notes = [f"Known: {len(accepted):,} links accepted, {len(rejected):,} rejected."] if decisions or earlier else []
    result = cluster_entities(pool, accepted, rejected, settings, models, evidence, notes)

    unplaced = unplaced_decisions(decisions, lambda *ids: all(map(pool.roster.meant_by, ids)))
    result = replace(result, inputs=files, unplaced=unplaced).cut(settings.threshold, settings.min_precision)
    return earlier.continued_by(result.numbered(earlier.cluster_ids())) if earlier else result.numbered(None)


def cluster_entities(
    pool: Pool,
    accepted: Pairs,
    rejected: Pairs,
    settings: Settings,
    models: Models,
    evidence: Sequence[EvidenceMaker] = (),
    notes: Sequence[str] = (),
    share: float = 1.0,
    fitted: PoolModels | None = None,
) -> Clustering:
    """The stages that follow reading and describing, for whole inputs or for a shard that holds a `share` of them."""
    solutions: list[Solution] = []
    eligible = np.zeros(pool.size, bool)
    to_compare = pairings(pool, with_duplicates=settings.cardinality != "one-to-one")
    questions_left = settings.judge or 0
    for pairing in track("Comparing inputs", to_compare):
        rules = replace(pairing.rules(settings, accepted, rejected), share=share)
        model = (fitted or {}).get(pairing.names)
        type_pairs = _align_types(*pairing.sides, settings, models).pairs
        questions = share_of_questions(questions_left, len(to_compare) - len(solutions))
        task = Task(*pairing.sides, rules, type_pairs, settings, model, questions)
        solutions.append(pairing.pooled(models.run(_solve, task, models, evidence)))
        if judgement := solutions[-1].judgement:
            questions_left -= judgement.questions
        eligible |= pairing.eligible(rules)
    solution = _after_dry_run(combine(solutions), models)
    with stage("Joining clusters"):
        barriers = Barriers(pool, settings, rejected)
        solution = replace(solution, candidates=join(solution.candidates, accepted, barriers.part))
    return Clustering.of_pool(pool, eligible, solution, accepted, rejected, settings, [*notes, *models.notes], ())


def fit_model(source: Entities, target: Entities, rules: Rules, settings: Settings, models: Models) -> Model | None:
    """The model that the full method ends with, to be given to the shards of the inputs that these are a sample of."""
    task = Task(source, target, rules, _align_types(source, target, settings, models).pairs, settings)
    return models.run(_solve, task, models, ()).model


def align_types(
    source: GraphInput, target: GraphInput | None = None, *, llm: ChatModel | None = None, **options: Any
) -> types.TypeAlignment:
    """Type alignment alone. The arguments are those of `align` that bear on it."""
    settings = Settings.of(options)
    check_arguments(source, target)
    refuse_unused_by_types(settings, llm)
    models = open_models(settings, llm)
    graphs = read_pair(source, target, settings)
    return _align_types(*describe_pair(*graphs, settings), settings, models)


def _after_dry_run(solution: Solution, models: Models) -> Solution:
    if isinstance(models.judge, DryRun):
        return replace(solution, notes_on_answers=[models.judge.note()], judgement=None)
    return solution


def _align_types(source: Entities, target: Entities, settings: Settings, models: Models) -> types.TypeAlignment:
    if not settings.type_alignment:
        return types.TypeAlignment([], "not aligned by name, as asked")
    return models.run(lambda: types.align_types(source, target, models.encoder, models.type_matcher, models.prompt))


def _solve(task: Task, models: Models, own_evidence: Sequence[EvidenceMaker]) -> Solution:
    if task.settings.method == "full":
        return _full_method(task, models, own_evidence)
    from autoalign.neural.methods import neighbourhood_matching, published_method

    if task.settings.method == "autoalign":
        return published_method(task)
    earlier = None if len(task.rules.accepted) else _full_method(task, models, own_evidence)
    return neighbourhood_matching(task, models.encoder, earlier)


def _full_method(task: Task, models: Models, own_evidence: Sequence[EvidenceMaker]) -> Solution:
    without, notes = task.settings.without, []
    pictures: Sequence[Pictures] = ()
    # The stages have threads of their own. Those of BLAS would only compete with them, and spin while they wait.
    with Embedding(task, models.trainer) as embedding, threadpool_limits(1, "blas"):
        if "embedding" not in without and earns_its_time(task):
            embedding.start()
        else:
            without = (*without, "embedding")
        if models.vision:
            pictures, count = find_pictures(
                task.source.graph, task.target.graph, *models.vision, task.settings.image_predicates
            )
            notes.append(count)
        materials = Materials(task.source, task.target, task.type_pairs, embedding, models.encoder, pictures, without)
        evidence = built_in_evidence(materials)
        evidence += [make(task.source, task.target) for make in own_evidence]
        solution = match(task, materials, evidence, models.judge)
    return replace(solution, notes=notes + solution.notes)
