"""What the page knows: an index of all entities and links, and the entities' details in blocks."""

import hashlib
import json
from typing import Any

import numpy as np

from autoalign.core.arrays import Ints, mask_of
from autoalign.result.alignment import Alignment
from autoalign.result.decisions import given_decisions, has_one_partner
from autoalign.review.comparison import Comparer
from autoalign.review.glossary import glossary
from autoalign.review.overview import overview
from autoalign.review.rankings import Ranking, model_verdict, weightiest

BLOCK = 100  # entities
_SAMPLED = 2000  # links: enough for the largest spot check, at most thresholds


class Contents:
    """The page numbers the entities of both graphs in one list, those that a curator will open first at its head."""

    def __init__(self, result: Alignment) -> None:
        self._result, self._comparer = result, Comparer(result)
        self._sides, self._rankings = (result.source, result.target), (Ranking(result, 0), Ranking(result, 1))
        self._is_one_graph = result.source is result.target
        self._first_target = 0 if self._is_one_graph else result.source.size

        # The slider can go below the threshold, so the page gets all pairs that could be links.
        found = result.candidates
        rows = np.flatnonzero(found.chosen & (found.confidence >= min(result.threshold, 0)) & (found.confidence < 1))
        self._links = np.random.default_rng(0).permutation(rows)  # the spot check draws them in this order

        nodes = self._nodes_by_need()
        self._numbers = np.full(self._first_target + result.target.size, -1)
        self._numbers[nodes] = np.arange(len(nodes))
        self._ends = (nodes >= result.source.size).astype(int)
        self._nodes = nodes - self._ends * self._first_target
        self.block_count = -(-len(nodes) // BLOCK)

    def index(self) -> dict[str, Any]:
        result, found = self._result, self._result.candidates
        places = zip(self._ends.tolist(), self._nodes.tolist(), strict=True)
        sources, targets = self._numbers[self._ends_of(self._links)].T.tolist()
        return overview(result) | {
            "graphs": self._fingerprint(),
            "isOneGraph": self._is_one_graph,
            "hasOnePartner": has_one_partner(result),
            "blockSize": BLOCK,
            "entities": [self._entry(end, node) for end, node in places],
            "links": list(zip(sources, targets, found.confidence[self._links].tolist(), strict=True)),
            "decisions": [[*ids, decision] for ids, decision in given_decisions(result).items()],
            "counterparts": self._comparer.counterparts,
            "glossary": glossary(found.evidence),
        }

    def block(self, number: int) -> list[dict[str, Any]]:
        span = slice(number * BLOCK, (number + 1) * BLOCK)
        return list(map(self._details, self._ends[span].tolist(), self._nodes[span].tolist()))

    def _ends_of(self, rows: Ints) -> Ints:
        """Two nodes for each row, the target's numbered after the source's."""
        pairs = self._result.candidates.pairs[rows]
        return np.column_stack([pairs.source, pairs.target + self._first_target])

    def _nodes_by_need(self) -> Ints:
        result = self._result
        doubt = np.abs(result.candidates.confidence[self._links] - result.threshold)
        rows = np.concatenate([self._links[:_SAMPLED], self._links[np.argsort(doubt, kind="stable")]])
        wanted = [self._ends_of(rows).ravel()]
        for end, first in enumerate((0, self._first_target)):
            side, pairs = self._sides[end], result.candidates.pairs + result.rejected
            is_listed = side.is_present & (np.arange(side.size) < side.graph.iri_count)
            is_listed |= mask_of((pairs.source, pairs.target)[end], side.size)
            wanted.append(np.flatnonzero(is_listed) + first)
        nodes = np.concatenate(wanted)
        return nodes[np.sort(np.unique(nodes, return_index=True)[1])]

    def _entry(self, end: int, node: int) -> list[Any]:
        side = self._sides[end]
        other_names = side.names.text[side.names.starts[node] + 1 : side.names.starts[node + 1]]
        is_eligible = int(self._result.eligible[end][node])
        return [end, is_eligible, side.graph.nodes[node], self._comparer.describers[end].name(node), *other_names]

    def _details(self, end: int, node: int) -> dict[str, Any]:
        ranking = self._rankings[end]
        links = ranking.links(node)
        return {
            "facts": self._comparer.describers[end].facts(node),
            "candidates": [self._candidate(end, node, row) for row in links + ranking.runners_up(node)],
            "whyUnlinked": "" if links else ranking.why_unlinked(node),
        }

    def _candidate(self, end: int, node: int, row: int) -> dict[str, Any]:
        partner = self._rankings[end].partner(node, row) + (0 if end else self._first_target)
        return {
            "partner": self._numbers.item(partner),
            "confidence": self._result.candidates.confidence.item(row),
            "evidence": weightiest(self._result, row),
            "modelVerdict": model_verdict(self._result, row),
        }

    def _fingerprint(self) -> str:
        """The same for each run on these graphs. Ids alone would not do: any two tables may number their rows."""
        texts = [(side.stated.nodes, side.stated.values) for side in self._sides]
        return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]
