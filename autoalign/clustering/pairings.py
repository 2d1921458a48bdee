"""Turns a run on all inputs into runs on two, and what those find into one solution."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from autoalign.clustering.agreements import hints_between
from autoalign.clustering.pool import Pool
from autoalign.core.arrays import Mask, mask_of
from autoalign.core.candidates import Candidates
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.entities.rules import Rules, make_rules
from autoalign.entities.term_pairs import TermPair, best_first
from autoalign.entities.triples import firsts
from autoalign.errors import AutoAlignError
from autoalign.settings import Settings
from autoalign.task import Solution

# More tables with the same columns are stacked: their pairs grow quadratically, and each has few links to learn from.
_MOST_TABLES_IN_PAIRS = 6


@dataclass(frozen=True, eq=False)
class Pairing:
    """Two of the pool's inputs, or one against itself."""

    pool: Pool
    source: int
    target: int

    @property
    def sides(self) -> tuple[Entities, Entities]:
        return self.pool.parts[self.source], self.pool.parts[self.target]

    @property
    def names(self) -> tuple[str, str]:
        return self.pool.input_names[self.source], self.pool.input_names[self.target]

    def rules(self, settings: Settings, accepted: Pairs, rejected: Pairs) -> Rules:
        settings = replace(settings, must_agree=hints_between(*self.sides, settings.must_agree))
        return make_rules(*self.sides, settings, self._own(accepted), self._own(rejected))

    def pooled(self, solution: Solution) -> Solution:
        if self.source == self.target:  # that each type and predicate is itself is no finding
            solution = replace(solution, type_pairs=[], predicate_pairs=[], unreported=Pairs())
        else:
            self._check_shared_iris(solution.candidates.pairs[solution.candidates.confidence > 0.9])
        candidates = replace(solution.candidates, pairs=self._pooled(solution.candidates.pairs))
        unreported = self._pooled(solution.unreported)
        return replace(
            solution,
            candidates=candidates,
            unreported=unreported,
            decided=replace(solution.decided, pairs=self._pooled(solution.decided.pairs)),
            judgement=solution.judgement and replace(solution.judgement, pairs=self._pooled(solution.judgement.pairs)),
            notes_on_answers=[self._named(note) for note in solution.notes_on_answers],
        )

    def _named(self, note: str) -> str:
        return f"{' and '.join(dict.fromkeys(self.names))}: {note}" if len(self.pool.parts) > 1 else note

    def eligible(self, rules: Rules) -> Mask:
        sources, targets = self.pool.places[self.source], self.pool.places[self.target]
        return mask_of(np.append(sources[rules.linkable[0]], targets[rules.linkable[1]]), self.pool.size)

    def _check_shared_iris(self, links: Pairs) -> None:
        """In the pool an IRI is one entity, which is wrong for graphs that each number their own alike."""
        namesake = self.pool.nodes_in(self.target)[self.pool.places[self.source][links.source]]
        is_shared = (namesake >= 0) & self.sides[1].described[namesake]
        to_itself = links.source[is_shared & (namesake == links.target)]
        to_others = np.setdiff1d(links.source[is_shared], to_itself)
        if len(to_others) > len(to_itself):
            inputs = " and ".join(self.names)
            iri = self.sides[0].graph.nodes[to_others[0]]
            raise AutoAlignError(
                f"{inputs} use the same IRIs for different things, such as {iri}; give each its own, or use align"
            )

    def _own(self, pairs: Pairs) -> Pairs:
        """Those of the pool's pairs that join these inputs, either way round."""
        starts, ends = np.append(pairs.source, pairs.target), np.append(pairs.target, pairs.source)
        own = Pairs(self.pool.nodes_in(self.source)[starts], self.pool.nodes_in(self.target)[ends])
        return own[(own.source >= 0) & (own.target >= 0)]

    def _pooled(self, pairs: Pairs) -> Pairs:
        sources, targets = self.pool.places[self.source], self.pool.places[self.target]
        return self.pool.turned(Pairs(sources[pairs.source], targets[pairs.target]))


class _AllAsOne(Pairing):
    """The whole pool against itself."""

    @property
    def sides(self) -> tuple[Entities, Entities]:
        return self.pool, self.pool

    @property
    def names(self) -> tuple[str, str]:
        return "all inputs", "all inputs"

    def eligible(self, rules: Rules) -> Mask:
        return rules.linkable[0]

    def _own(self, pairs: Pairs) -> Pairs:
        return pairs + pairs.turned()

    def _pooled(self, pairs: Pairs) -> Pairs:
        return self.pool.turned(pairs)


def pairings(pool: Pool, with_duplicates: bool) -> list[Pairing]:
    """Each input with itself comes first. Often it has no duplicates, and leaves a judge's questions to the rest."""
    schemas = {frozenset(part.stated.columns) for part in pool.parts}
    if with_duplicates and len(pool.parts) > _MOST_TABLES_IN_PAIRS and len(schemas) == 1 and all(schemas):
        return [_AllAsOne(pool, 0, 0)]
    inputs = range(len(pool.parts))
    with_itself = [(input, input) for input in inputs if with_duplicates or len(inputs) == 1]  # as a shard may have
    return [Pairing(pool, source, target) for source, target in (*with_itself, *combinations(inputs, 2))]


def combine(solutions: Sequence[Solution]) -> Solution:
    """Where several runs have weights for one comparison, those of the run with the most links are kept."""
    by_links = sorted(solutions, key=lambda one: one.candidates.confidence[one.candidates.chosen].sum())
    judgements = [solution.judgement for solution in solutions if solution.judgement]
    return Solution(
        _each_once(Candidates.concatenated([solution.candidates for solution in solutions])),
        _best_of([pair for solution in solutions for pair in solution.type_pairs]),
        _best_of([pair for solution in solutions for pair in solution.predicate_pairs]),
        unreported=Pairs.union(*(solution.unreported for solution in solutions)),
        notes_on_answers=[note for solution in solutions for note in solution.notes_on_answers],
        judgement=sum(judgements[1:], judgements[0]) if judgements else None,
        match_weights=list({one.name: one for solution in by_links for one in solution.match_weights}.values()),
        decided=_each_once(Candidates.concatenated([solution.decided for solution in solutions])),
    )


def _each_once(found: Candidates) -> Candidates:
    """A pair of one input's entities is scored in both directions. The surer counts."""
    found = found[np.argsort(-found.confidence, kind="stable")]
    return found[firsts(found.pairs.keys) & (found.pairs.source != found.pairs.target)]


def _best_of(pairs: list[TermPair]) -> list[TermPair]:
    best: dict[tuple[frozenset[str], bool], TermPair] = {}
    for pair in best_first(pairs):
        best.setdefault((frozenset((pair.source, pair.target)), pair.inverse), pair)
    return list(best.values())
