"""The full method's rounds, and the solution that they end with."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from autoalign.core.candidates import Candidates
from autoalign.core.dense import nearest
from autoalign.core.pairs import MORE_LIKELY_THAN_NOT, Pairs
from autoalign.entities.rules import MANY_PARTNERS, Rules
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import Evidence
from autoalign.linking import schema_pairs
from autoalign.linking.answers import Answers, is_fair_sample
from autoalign.linking.assignment import NEGLIGIBLE, count_ties
from autoalign.linking.rounds import Matcher
from autoalign.llm.judge.consulting import consult
from autoalign.llm.judge.judges import Judge
from autoalign.task import Solution, Task


def match(task: Task, materials: Materials, evidence: Sequence[Evidence], judge: Judge | None) -> Solution:
    source, target, rules = task.source, task.target, task.rules
    seeds, decisions = _seeds_and_answers(rules, may_refit=task.model is None)
    matcher = Matcher(replace(task, rules=replace(rules, accepted=seeds, rejected=Pairs())), materials, evidence)
    posteriors = matcher.run()
    unanswered = matcher.candidates(Pairs()) if task.questions or decisions.teaching.any() else Candidates.none()
    unanswered = unanswered[unanswered.confidence > NEGLIGIBLE]

    def undecided(found: Candidates) -> Candidates:
        if not len(decisions.pairs):
            return found
        return found[replace(rules, many_partners=matcher.rules.many_partners).allow(found.pairs)]

    def with_decisions(verdicts: Answers) -> Answers:
        return (decisions + verdicts).both_ways() if rules.within_one_graph else decisions + verdicts

    def candidates_given(verdicts: Answers) -> Candidates:
        matcher.learn(with_decisions(verdicts))
        return undecided(matcher.candidates(Pairs()))

    hearing = None
    if judge and task.questions:
        hearing = consult(judge, source, target, candidates_given, task.questions, task.settings.seed)
    answers = with_decisions(hearing.answers() if hearing else Answers())
    if hearing or len(answers.pairs):
        posteriors = matcher.learn(answers)
    # Further rounds would count the answers again. They pay only where the run needs seeds, and so foresaw few links.
    if 2 * decisions.accepted.among(unanswered.pairs).sum() < len(decisions.accepted):
        posteriors = matcher.run()
    candidates = undecided(matcher.candidates(_further_candidates(task, materials)))
    decided = matcher.decided(rules.accepted, rules.rejected)  # before the overlap, which the evidence shares, changes

    links = posteriors.links
    predicates = []
    if source is not target:  # within one input, each predicate is only itself
        materials.overlap.update(posteriors, ([], []))
        predicates = schema_pairs.predicate_pairs(source.graph, target.graph, materials.overlap)
    types = schema_pairs.strongest([*task.type_pairs, *schema_pairs.type_pairs(source, target, links)])
    fields = materials.field_pairs.evidence
    return Solution(
        candidates,
        types,
        predicates,
        unreported=links[~rules.can_link(links)],
        notes=_notes(task, matcher.rules, candidates),
        notes_on_answers=_effect(answers, _links(unanswered), _links(candidates), rules)
        + (hearing.notes() if hearing else []),
        judgement=hearing.judgement if hearing else None,
        match_weights=[field.match_weights(*matcher.model.coefficients_of(field.name)) for field in fields],
        model=matcher.model,
        decided=decided,
    )


def _seeds_and_answers(rules: Rules, may_refit: bool) -> tuple[Pairs, Answers]:
    """Accepted links either seed the rounds, or are held out of them to refit the model afterwards.

    Rejections always come afterwards, so that they cannot upset what is learned from the other pairs.
    """
    if may_refit and is_fair_sample(len(rules.accepted), len(rules.rejected)):
        return Pairs(), Answers.decided(rules.accepted, rules.rejected, teach=True)
    return rules.accepted, Answers.decided(Pairs(), rules.rejected, teach=False)


def _links(found: Candidates) -> Pairs:
    return found.pairs[found.chosen & (found.confidence >= MORE_LIKELY_THAN_NOT)]


def _effect(answers: Answers, before: Pairs, after: Pairs, rules: Rules) -> list[str]:
    if not answers.teaching.any():
        return []

    def count_only_in(links: Pairs, others: Pairs) -> int:
        if rules.within_one_graph:
            links, others = (Pairs.union(some.undirected()) for some in (links, others))
        return int(np.count_nonzero(~links.among(others + answers.pairs)))

    return [
        f"Answers: {answers.teaching.sum():,} refitted the model. Among the pairs with no answer, "
        f"{count_only_in(after, before):,} became links and {count_only_in(before, after):,} ceased to be."
    ]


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
