from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from autoalign.clustering.groups import groups
from autoalign.clustering.joining import join
from autoalign.core.candidates import Candidates
from autoalign.core.pairs import Pairs


def as_pairs(pairs):
    return Pairs(*np.array(list(pairs), np.int64).reshape(-1, 2).T)


def clusters(scored, accepted=(), apart=(), threshold=0.5, tied=()):
    def are_parted(left, right):
        return any({start, end} <= {*left, *right} for start, end in apart)

    probability = np.array(list(scored.values()), float)
    found = Candidates(as_pairs(scored), probability, probability, np.array([pair not in tied for pair in scored]))
    joined = join(found, as_pairs(accepted), are_parted).finished(as_pairs(accepted))
    links = joined.pairs[joined.chosen & (joined.confidence >= threshold)]
    return groups(zip(links.source.tolist(), links.target.tolist(), strict=True))


def clique(nodes, probability=0.99):
    return dict.fromkeys(combinations(nodes, 2), probability)


def test_one_link_does_not_chain_two_clusters():
    assert clusters({(0, 1): 0.99, (2, 3): 0.99, (1, 2): 0.9}) == [[0, 1], [2, 3]]


def test_an_entity_like_two_clusters_joins_only_the_closer():
    bridge = {(0, 6): 0.8, (1, 6): 0.8, (2, 6): 0.8, (3, 6): 0.9, (4, 6): 0.9, (5, 6): 0.9}
    assert clusters(clique(range(3)) | clique(range(3, 6)) | bridge) == [[0, 1, 2], [3, 4, 5, 6]]


def test_a_missing_link_does_not_split_a_cluster():
    scored = clique(range(4))
    del scored[0, 3]
    assert clusters(scored) == [[0, 1, 2, 3]]


def test_only_a_strong_link_attaches_an_entity_to_a_pair():
    assert clusters({(0, 1): 0.99, (1, 2): 0.9}) == [[0, 1, 2]]
    assert clusters({(0, 1): 0.99, (1, 2): 0.7}) == [[0, 1]]


def test_a_tie_is_not_settled_by_a_hair():
    scored = {(0, 1): 0.52, (0, 2): 0.48}
    assert clusters(scored, tied=scored) == []


def test_a_large_cluster_is_whole_though_each_entity_has_few_scored_pairs():
    scored = {(hub, node): 0.99 for node in range(60) for hub in range(min(node, 5))}
    assert clusters(scored) == [list(range(60))]


def test_a_threshold_that_undoes_a_join_undoes_those_that_were_built_on_it():
    """2 joins the other five with more support than those had for joining each other."""
    scored = {(0, 5): 0.99, (3, 4): 0.99, (1, 3): 0.9, (0, 1): 0.6, (1, 4): 0.6, (2, 4): 0.7}
    scored |= dict.fromkeys([(0, 4), (1, 2), (1, 5), (2, 5), (4, 5)], 0.8)
    assert clusters(scored) == [list(range(6))]
    assert clusters(scored, threshold=0.65) == [[0, 5], [1, 3, 4]]


def test_a_clique_of_sure_links_is_still_parted_by_a_barrier():
    scored = clique(range(3), 0.9999) | {(1, 2): 0.9995}
    assert clusters(scored) == [[0, 1, 2]]
    assert clusters(scored, apart=[(1, 2)]) == [[0, 1]]


def test_sure_links_do_not_chain_two_clusters():
    assert clusters(clique(range(3), 0.9999) | clique(range(3, 6), 0.9999) | {(2, 3): 0.9995}) == [[0, 1, 2], [3, 4, 5]]


PAIRS = st.sampled_from(list(combinations(range(8), 2)))
SCORED = st.dictionaries(PAIRS, st.floats(0, 1), min_size=5)


@given(SCORED, st.lists(PAIRS, max_size=3))
def test_no_cluster_holds_a_rejected_pair(scored, apart):
    for cluster in clusters(scored, apart=apart, threshold=0):
        assert not any(start in cluster and end in cluster for start, end in apart)


@given(SCORED, st.lists(PAIRS, max_size=3, unique=True))
def test_accepted_links_hold_at_any_threshold(scored, accepted):
    assert clusters(scored, accepted, threshold=1) == groups(accepted)
