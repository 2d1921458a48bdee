"""Blocking: which pairs are compared at all. Each kind of evidence searches for its own candidates."""

from collections.abc import Collection, Sequence

import numpy as np

from autoalign.core.arrays import Ints, Mask, mask_of, rank_within
from autoalign.core.pairs import Pairs
from autoalign.core.parallel import in_threads
from autoalign.entities.rules import Rules
from autoalign.evidence.protocol import Evidence
from autoalign.linking.assignment import Assignment

_NULL_QUERIES = 1500  # so many settled links go on looking for a partner, for the null sample
_SHRINKAGE_TO_SEARCH_AGAIN = 1.25  # a search finds more once its queries are fewer
_ALWAYS_KEPT, _MOST_KEPT, _HOPELESS = 3, 8, -6.0  # candidates of a node, and the log-odds of those past the first
_LIKELY, _SURE = 0.1, 0.99


class Blocking:
    def __init__(self, sizes: tuple[int, int], seed: int) -> None:
        self._sizes = sizes
        self._tickets = np.random.default_rng(seed).random(max(sizes))
        self._queries_when_asked: dict[str, int] = {}
        self.searched = np.zeros(sizes[0], bool), np.zeros(sizes[1], bool)

    def candidates(
        self, evidence: Sequence[Evidence], changed: Collection[Evidence], rules: Rules, settled: Pairs
    ) -> Pairs:
        """Within one input, each pair comes in one direction only."""
        sources, targets = self._queries(rules, settled)
        self.searched = mask_of(sources, self._sizes[0]), mask_of(targets, self._sizes[1])
        count, proposed = len(sources) + len(targets), []
        for kind in evidence if len(sources) and len(targets) else ():
            if kind in changed or _SHRINKAGE_TO_SEARCH_AGAIN * count < self._queries_when_asked.get(kind.name, np.inf):
                self._queries_when_asked[kind.name] = count
                found = kind.propose(sources, targets)
                proposed.append(Pairs.union(found.undirected() if rules.within_one_graph else found))
        pairs = Pairs.union(*proposed)
        return pairs[rules.allow(pairs)]

    def _queries(self, rules: Rules, settled: Pairs) -> tuple[Ints, Ints]:
        """A ticket belongs to a link, so that the same ones search in every round."""
        tickets = (self._tickets[settled.source] + self._tickets[settled.target]) % 1
        return rules.open_nodes(rules.matchable, settled[np.argsort(tickets)[_NULL_QUERIES:]])


def worth_keeping(assignment: Assignment) -> Mask:
    """Each node's best among the candidates that it could really get and, unless it has a sure link, among all."""

    def kept_by(side: int) -> Mask:
        end, message = assignment.pairs.ends[side], assignment.messages[side]
        is_sure = mask_of(end[assignment.probability > _SURE], end.max(initial=0) + 1)
        in_doubt, in_play = np.flatnonzero(~is_sure[end]), np.flatnonzero(message > _HOPELESS)
        kept = np.zeros(len(end), bool)
        kept[in_doubt] = rank_within(end[in_doubt], assignment.log_odds[in_doubt]) < _ALWAYS_KEPT
        kept[in_play[rank_within(end[in_play], message[in_play]) < _MOST_KEPT]] = True
        return kept

    by_source, by_target = in_threads(kept_by, (0, 1), size=len(assignment.pairs))
    return by_source | by_target | (assignment.probability > _LIKELY)
