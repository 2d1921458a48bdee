"""The full method's rounds, and the solution that they end with."""

from collections.abc import Sequence

from autoalign.core.candidates import Candidates
from autoalign.core.dense import nearest
from autoalign.core.pairs import Pairs
from autoalign.entities.rules import MANY_PARTNERS, Rules
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import Evidence
from autoalign.linking import schema_pairs
from autoalign.linking.assignment import count_ties
from autoalign.linking.rounds import Matcher
from autoalign.llm.judge.judges import Judge
from autoalign.llm.judge.selection import select_pairs
from autoalign.llm.judge.weighing import JudgeResult, run_judge
from autoalign.task import Solution, Task


def match(task: Task, materials: Materials, evidence: Sequence[Evidence], judge: Judge | None) -> Solution:
    source, target, rules = task.source, task.target, task.rules
    matcher = Matcher(task, materials, evidence)
    posteriors = matcher.run()
    hearing = _consult(judge, task, matcher)
    if hearing and (verdicts := hearing.evidence()):
        posteriors = matcher.resume(verdicts)
    candidates = matcher.candidates(_further_candidates(task, materials))

    links = posteriors.links
    if source is not target:  # within one input, each predicate is only itself
        materials.overlap.update(posteriors, ([], []))
    types = schema_pairs.strongest([*task.type_pairs, *schema_pairs.type_pairs(source, target, links)])
    predicates = schema_pairs.predicate_pairs(source.graph, target.graph, materials.overlap)
    fields = materials.field_pairs.evidence
    return Solution(
        candidates,
        types,
        predicates,
        unreported=links[~rules.can_link(links)],
        notes=_notes(task, matcher.rules, candidates) + (hearing.notes() if hearing else []),
        judgement=hearing.judgement if hearing else None,
        match_weights=[field.match_weights(*matcher.model.coefficients_of(field.name)) for field in fields],
        model=matcher.model,
        decided=matcher.decided(),
    )


def _consult(judge: Judge | None, task: Task, matcher: Matcher) -> JudgeResult | None:
    if not judge or not task.settings.judge:
        return None
    selection = select_pairs(
        matcher.candidates(Pairs()), task.source, task.target, task.settings.judge, task.settings.seed
    )
    return run_judge(judge, selection, task.source, task.target)


def _notes(task: Task, rules: Rules, candidates: Candidates) -> list[str]:
    (cardinality,) = (name for name, many in MANY_PARTNERS.items() if many == rules.many_partners)
    origin = "as found in the data" if task.rules.many_partners is None else "as asked"
    note = f"Cardinality: {cardinality}, {origin}."
    if ties := count_ties(candidates.pairs, candidates.confidence, candidates.chosen):
        note += f" Entities left out for a tie between candidates: {ties:,}."
    return [note]


def _further_candidates(task: Task, materials: Materials) -> Pairs:
    """Enough targets for each source entity to fill the list that --top-k asks for."""
    if not task.settings.top_k or task.settings.method != "full" or "embedding" in task.settings.without:
        return Pairs()
    sources, targets = task.rules.open_nodes(task.rules.linkable)
    source, target = materials.embedding()
    rows, columns = nearest(source[sources], target[targets], task.settings.top_k)
    return Pairs(sources[rows], targets[columns])
