"""Clusters are scored by their pairs, whichever links happen to join them."""

from collections.abc import Iterable
from itertools import combinations
from math import comb

from autoalign.clustering.groups import groups
from autoalign.evaluation.metrics import IriPair


def all_pairs(links: Iterable[IriPair]) -> set[IriPair]:
    """Every pair of entities that the links join, directly or not."""
    return {pair for group in groups(links) for pair in combinations(group, 2)}


def lists_clusters(reference: set[IriPair]) -> bool:
    """Whether it lists every pair in each of its groups, once, and some entity has several partners.

    Links from one input to another never do: two partners of an entity are in the same input, and not linked.
    """
    has_several = len({start for start, _ in reference}) < len(reference)
    unordered = {frozenset(link) for link in reference if link[0] != link[1]}
    return has_several and len(reference) == len(unordered) == sum(comb(len(group), 2) for group in groups(reference))
