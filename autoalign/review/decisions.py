"""A curator's decisions, and the run as they leave it."""

from dataclasses import replace

import numpy as np

from autoalign.core.pairs import Pairs
from autoalign.result.alignment import Alignment
from autoalign.result.clustering import Clustering

Ids = tuple[str, str]
Decisions = dict[Ids, str]  # "accept", "reject", or "" for a decision that was taken back


def given_decisions(result: Alignment) -> Decisions:
    """Those that the run was given with --known."""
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


def has_one_partner(result: Alignment) -> tuple[bool, bool]:
    """Whether a source entity may have only one partner, and whether a target entity may."""
    if result.source is result.target:
        return False, False
    sources, _, targets = result.settings["cardinality"].partition("-to-")
    return targets == "one", sources == "one"


def with_decisions(result: Alignment, decisions: Decisions) -> Alignment:
    """These take the place of the run's own. Nothing is scored again."""
    accepted, rejected = (_pairs(result, decisions, wanted) for wanted in ("accept", "reject"))
    found, decided = result.candidates, accepted + rejected
    if result.source is result.target:
        decided += Pairs(decided.target, decided.source)
    found = found[(found.confidence < 1) & ~found.pairs.among(decided)]
    one_target, one_source = has_one_partner(result)
    is_replaced = np.isin(found.pairs.source, accepted.source) & one_target
    is_replaced |= np.isin(found.pairs.target, accepted.target) & one_source
    candidates = replace(found, chosen=found.chosen & ~is_replaced).finished(accepted)
    unplaced = {ids: decision for ids, decision in decisions.items() if decision and not _is_placed(result, ids)}
    return replace(result, candidates=candidates, rejected=rejected, unplaced=unplaced)


def _as_listed(result: Clustering, spelling: str) -> str:
    """An id may be written with its input's name, or without."""
    meanings = result.source.roster.meant_by(spelling)
    return meanings[0] if len(meanings) == 1 else spelling


def _is_placed(result: Alignment, ids: Ids) -> bool:
    return ids[0] in result.source.graph and ids[1] in result.target.graph


def _pairs(result: Alignment, decisions: Decisions, wanted: str) -> Pairs:
    listed = [ids for ids, decision in decisions.items() if decision == wanted and _is_placed(result, ids)]
    sources = np.array([result.source.graph.node(source) for source, _ in listed], np.int64)
    return Pairs(sources, np.array([result.target.graph.node(target) for _, target in listed], np.int64))
