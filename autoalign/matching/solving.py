"""The full method's rounds, and the solution that they end with."""

from collections.abc import Sequence

from autoalign.comparing.materials import Materials
from autoalign.comparing.protocol import Evidence
from autoalign.core.dense import nearest
from autoalign.core.pairs import Pairs
from autoalign.matching import schema_pairs
from autoalign.matching.collective import Matcher
from autoalign.scoring.fusion import Fusion
from autoalign.task import Solution, Task


def match(task: Task, materials: Materials, evidence: Sequence[Evidence]) -> Solution:
    source, target, settings, rules = task.source, task.target, task.settings, task.rules
    matcher = Matcher(evidence, Fusion(source, target, settings.adaptive_weights), rules, settings.seed)
    beliefs = matcher.run()
    candidates = matcher.candidates(_further_candidates(task, materials))

    links = beliefs.pairs[beliefs.probability > 0.5]
    materials.overlap.update(beliefs)
    types = schema_pairs.strongest([*task.type_pairs, *schema_pairs.type_pairs(source, target, links)])
    predicates = schema_pairs.predicate_pairs(source.graph, target.graph, materials.overlap)
    return Solution(candidates, types, predicates, unreported=links[~rules.can_link(links)])


def _further_candidates(task: Task, materials: Materials) -> Pairs:
    """Enough targets for each source entity to fill the list that --top-k asks for."""
    if not (task.settings.top_k and task.settings.method == "full" and materials.embedding):
        return Pairs()
    sources, targets = task.rules.open_nodes(task.rules.linkable)
    rows, columns = nearest(materials.embedding[0][sources], materials.embedding[1][targets], task.settings.top_k)
    return Pairs(sources[rows], targets[columns])
