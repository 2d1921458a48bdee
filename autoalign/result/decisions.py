"""A curator's decisions, and the run as they leave it."""

import logging
from collections import defaultdict
from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from autoalign.core.candidates import Candidates
from autoalign.core.components import component_labels
from autoalign.core.graph import Graph
from autoalign.core.pairs import Pairs
from autoalign.io.links.known import as_nodes
from autoalign.io.links.listing import Listing
from autoalign.result.alignment import Alignment
from autoalign.result.clustering import Clustering

Ids = tuple[str, str]
Decisions = dict[Ids, str]  # "accept", "reject", or "" for a decision that was taken back

_log = logging.getLogger("autoalign")


def given_decisions(result: Alignment) -> Decisions:
    """The decisions that the run was given, by --known or --previous."""
    sources, targets = result.source.graph.nodes, result.target.graph.nodes
    accepted = result.candidates.pairs[result.candidates.confidence == 1]
    return {oriented(result, ids): decision for ids, decision in result.unplaced.items()} | {
        oriented(result, (sources[source], targets[target])): decision
        for decision, pairs in (("accept", accepted), ("reject", result.rejected))
        for source, target in zip(pairs.source.tolist(), pairs.target.tolist(), strict=True)
    }


def oriented(result: Alignment, ids: Ids) -> Ids:
    """One way to write each pair: from source to target, and within one graph in the order of the ids."""
    if isinstance(result, Clustering):
        ids = _as_listed(result, ids[0]), _as_listed(result, ids[1])
    if result.source is result.target:
        return min(ids), max(ids)
    # Two tables may use the same ids, so a pair is turned only if neither end fits as it stands.
    turned, fits = (ids[1], ids[0]), ids[0] in result.source.graph or ids[1] in result.target.graph
    return turned if _is_placed(result, turned) and not fits else ids


def decided_pairs(decisions: Decisions, source: Graph, target: Graph) -> tuple[Pairs, Pairs]:
    """The accepted and the rejected pairs of nodes. Decisions on ids that the graphs lack are left out."""
    placed = [ids for ids in decisions if ids[0] in source and ids[1] in target]
    accepted, rejected = ([ids for ids in placed if decisions[ids] == wanted] for wanted in ("accept", "reject"))
    return as_nodes(Listing(accepted, rejected), source, target)


def with_decisions(result: Alignment, decisions: Decisions) -> Alignment:
    """The run with these decisions in place of those that it was given. Nothing is scored again."""
    accepted, rejected = decided_pairs(decisions, result.source.graph, result.target.graph)
    found, decided = result.candidates, accepted + rejected
    if result.source is result.target:
        decided += Pairs(decided.target, decided.source)
    found = found[found.confidence < 1]
    is_decided = found.pairs.among(decided)
    scored = Candidates.concatenated([result.decided, found[is_decided]])
    found = found[~is_decided]

    one_target, one_source = result.has_one_partner
    is_replaced = np.isin(found.pairs.source, accepted.source) & one_target
    is_replaced |= np.isin(found.pairs.target, accepted.target) & one_source
    candidates = replace(found, chosen=found.chosen & ~is_replaced).finished(accepted)
    if result.source is result.target:
        candidates = _keeping_apart(candidates, rejected, result.source.graph.nodes)
    unplaced = {ids: decision for ids, decision in decisions.items() if decision and not _is_placed(result, ids)}
    return replace(result, candidates=candidates, rejected=rejected, decided=scored, unplaced=unplaced)


def _keeping_apart(found: Candidates, rejected: Pairs, ids: list[str]) -> Candidates:
    """Drops the weakest links that would put a rejected pair in one cluster.

    This is Kruskal's algorithm with cannot-link constraints. scripts/clusters.js does the same in the page.
    """
    links = found.pairs[found.chosen]
    component = component_labels(*links.ends, len(ids))
    rejected = rejected[component[rejected.source] == component[rejected.target]]
    rows = np.flatnonzero(found.chosen & np.isin(component[found.pairs.source], component[rejected.source]))
    lower, higher = np.sort(found.pairs[rows].ends, axis=0)
    rows = rows[np.lexsort((higher, lower, -found.confidence[rows]))]

    clusters, chosen = DisjointSet(np.append(lower, higher).tolist()), found.chosen.copy()
    barred = defaultdict(set)  # for the root of each cluster, the nodes that may not join it
    for start, end in zip(rejected.source.tolist(), rejected.target.tolist(), strict=True):
        barred[start].add(end)
        barred[end].add(start)
    for row in rows.tolist():
        start, end = found.pairs.source.item(row), found.pairs.target.item(row)
        if clusters.connected(start, end):
            continue
        if any(clusters.connected(node, end) for node in barred[clusters[start]]):
            chosen[row] = False
            if found.confidence[row] == 1:
                _log.warning(
                    "the accepted link from %s to %s is left out: it joins a rejected pair", ids[start], ids[end]
                )
        else:
            barred_from_both = barred[clusters[start]] | barred[clusters[end]]
            clusters.merge(start, end)
            barred[clusters[start]] = barred_from_both
    return replace(found, chosen=chosen)


def _as_listed(result: Clustering, spelling: str) -> str:
    """The run's own name for an entity that is written as ID or as INPUT#ID."""
    meanings = result.source.roster.meant_by(spelling)
    return meanings[0] if len(meanings) == 1 else spelling


def _is_placed(result: Alignment, ids: Ids) -> bool:
    return ids[0] in result.source.graph and ids[1] in result.target.graph
