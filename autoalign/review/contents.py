"""What the page knows: an index of all entities and links, and the entities' details in blocks."""

import hashlib
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from autoalign.core.arrays import Ints, mask_of
from autoalign.core.pairs import Pairs
from autoalign.result.alignment import Alignment
from autoalign.result.clustering import Clustering
from autoalign.result.decisions import given_decisions
from autoalign.review.commands import commands
from autoalign.review.comparison import Comparer
from autoalign.review.glossary import glossary
from autoalign.review.overview import overview
from autoalign.review.rankings import Cause, Ranking, Reasons
from autoalign.settings import QUESTIONS

BLOCK = 100  # entities
_SAMPLED = 2000  # links: enough for the largest spot check, at most thresholds


class Contents:
    """The data of the page. Both graphs' entities are numbered in one list, those likely to be opened first."""

    def __init__(self, result: Alignment) -> None:
        self._result, self._comparer = result, Comparer(result)
        self._sides, self._rankings = (result.source, result.target), (Ranking(result, 0), Ranking(result, 1))
        self._reasons, self._is_one_graph = Reasons(result), result.source is result.target
        self._rejected = defaultdict(list)  # by source node
        for source, target in zip(result.rejected.source.tolist(), result.rejected.target.tolist(), strict=True):
            self._rejected[source].append(target)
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

    def index(self, served_folder: Path | None = None) -> dict[str, Any]:
        result, found = self._result, self._result.candidates
        places = zip(self._ends.tolist(), self._nodes.tolist(), strict=True)
        sources, targets = self._numbers[self._ends_of(self._links)].T.tolist()
        decisions = [[*ids, decision] for ids, decision in given_decisions(result).items()]
        return overview(result) | {
            # Ids alone would not tell graphs apart, since any two tables may number their rows.
            "graphs": _fingerprint([(side.stated.nodes, side.stated.values) for side in self._sides]),
            "version": _fingerprint([decisions, list(map(str, result.inputs))]),  # of the decisions that were given
            "commands": commands(result, served_folder),
            "isCardinalityGiven": result.settings["cardinality"] != "auto",
            "causes": [cause.name.lower().replace("_", " ") for cause in Cause],
            "isOneGraph": self._is_one_graph,
            "hasOnePartner": result.has_one_partner,
            "blockSize": BLOCK,
            "entities": [self._entry(end, node) for end, node in places],
            "links": list(zip(sources, targets, found.confidence[self._links].tolist(), strict=True)),
            "questions": self._questions(),
            "decisions": decisions,
            "glossary": glossary(found.evidence),
        }

    def block(self, number: int) -> list[dict[str, Any]]:
        span = slice(number * BLOCK, (number + 1) * BLOCK)
        return list(map(self._details, self._ends[span].tolist(), self._nodes[span].tolist()))

    def marks(self, source: int, target: int) -> tuple[str, str]:
        """Which facts agree and which differ, for any two entities given by their numbers in the page."""
        return self._comparer.marks(self._nodes.item(source), self._nodes.item(target))

    def _questions(self) -> list[list[int]]:
        pairs = self._result.question_pairs(QUESTIONS) if self._result.has_probabilities else Pairs()
        return list(self._numbers[np.column_stack([pairs.source, pairs.target + self._first_target])].tolist())

    def _ends_of(self, rows: Ints) -> Ints:
        """Two nodes for each row, the target's numbered after the source's."""
        pairs = self._result.candidates.pairs[rows]
        return np.column_stack([pairs.source, pairs.target + self._first_target])

    def _nodes_by_need(self) -> Ints:
        """The spot check's entities, then those of the most doubtful links, then the rest."""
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
        cause, name = self._rankings[end].causes.item(node), self._comparer.describers[end].name(node)
        return [end, is_eligible, cause, side.graph.nodes[node], name, *other_names]

    def _details(self, end: int, node: int) -> dict[str, Any]:
        ranking = self._rankings[end]
        links = ranking.links(node)
        rows: dict[int, int | None] = {ranking.partner(node, row): row for row in links + ranking.runners_up(node)}
        if end == 0:
            rows = rows | dict.fromkeys(self._rejected.get(node, []))
        details = {
            "facts": [(fact.predicate, fact.text) for fact in self._comparer.facts(end, node)],
            "candidates": [self._candidate(end, node, partner, row) for partner, row in rows.items()],
            "whyUnlinked": "" if links else ranking.why_unlinked(node),
        }
        if isinstance(self._result, Clustering):
            pool = self._result.source
            return details | {"input": pool.input_names[pool.first_input[node]]}
        return details

    def _candidate(self, end: int, node: int, partner: int, row: int | None) -> dict[str, Any]:
        """A partner with its confidence and reasons. `row` is among the run's candidates, or None if rejected."""
        found = self._result.candidates
        pair = (node, partner) if row is None else (found.pairs.source.item(row), found.pairs.target.item(row))
        candidate = {
            "partner": self._numbers.item(partner + (0 if end else self._first_target)),
            "confidence": None if row is None else found.confidence.item(row),
        }
        is_source = end == 0 and node == pair[0]
        if not is_source and row in self._rankings[0].links(partner) + self._rankings[0].runners_up(partner):
            return candidate  # the page finds the rest among the source's details
        marks = self._comparer.marks(*pair)
        return candidate | {
            "evidence": self._reasons.evidence(*pair, row),
            "modelVerdict": self._reasons.model_verdict(*pair),
            "marks": marks if is_source else marks[::-1],
        }


def _fingerprint(data: Any) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]
