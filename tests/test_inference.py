from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from autoalign import Pairs
from autoalign.linking import assignment as posterior
from autoalign.neural.assignment import assign
from autoalign.neural.inference import Space, nearest_pairs
from graphs import align, f1, pairs_of, world

seeds = st.integers(0, 10_000)


def small_case(seed):
    rng = np.random.default_rng(seed)
    pairs = Pairs(*np.nonzero(rng.random(rng.integers(1, 5, 2)) < 0.7))
    return pairs, rng.uniform(-0.3, 1, len(pairs))


def matchings(pairs):
    subsets = (list(rows) for size in range(5) for rows in combinations(range(len(pairs)), size))
    return [rows for rows in subsets if len(set(pairs.source[rows])) == len(set(pairs.target[rows])) == len(rows)]


def best_of(end, gains):
    return {row for row in range(len(gains)) if gains[row] == gains[end == end[row]].max() and gains[row] > 0}


@given(seeds)
def test_greedy_and_mutual_match_their_definitions(seed):
    pairs, gains = small_case(seed)
    assert set(assign("greedy", pairs, gains)) == best_of(pairs.source, gains)
    assert set(assign("mutual", pairs, gains)) == best_of(pairs.source, gains) & best_of(pairs.target, gains)


@given(seeds)
def test_stable_is_the_one_matching_with_no_blocking_pair(seed):
    pairs, gains = small_case(seed)

    def is_stable(rows):
        held = [dict(zip(end[rows], gains[rows], strict=True)) for end in (pairs.source, pairs.target)]
        options = zip(pairs.source, pairs.target, gains, strict=True)
        return all(gains[rows] > 0) and all(gain <= max(held[0].get(s, 0), held[1].get(t, 0)) for s, t, gain in options)

    assert [sorted(assign("stable", pairs, gains))] == list(filter(is_stable, matchings(pairs)))


@given(seeds)
def test_hungarian_has_the_greatest_gain_and_sinkhorn_too_when_that_is_clear(seed):
    pairs, gains = small_case(seed)
    best, *others = sorted(matchings(pairs), key=lambda rows: -gains[rows].sum())
    assert sorted(assign("hungarian", pairs, gains)) == best
    soft = sorted(assign("sinkhorn", pairs, gains))
    assert soft in [best, *others]
    assert soft == best or gains[best].sum() - gains[others[0]].sum() < 0.1


@given(seeds)
@example(68)
@example(238)
def test_belief_propagation_is_exact_on_a_chain(seed):
    pairs = Pairs(np.array([0, 0, 1, 1, 2, 2]), np.array([0, 1, 1, 2, 2, 3]))
    log_odds = np.random.default_rng(seed).uniform(-5, 60, 6)
    weights = {tuple(rows): np.exp(log_odds[rows].sum()) for rows in matchings(pairs)}
    exact = [sum(weight for rows, weight in weights.items() if row in rows) / sum(weights.values()) for row in range(6)]
    np.testing.assert_allclose(posterior.assign(pairs, log_odds).probability, exact, atol=1e-3)


@pytest.mark.parametrize("similarity", ["cosine", "euclidean", "manhattan", "csls"])
def test_each_similarity_ranks_as_brute_force_does(similarity):
    left, right = np.random.default_rng(0).normal(size=(2, 25, 6))

    class Given(Space):
        def vectors(self):
            return torch.tensor(left), torch.tensor(right)

    exact = -cdist(left, right, {"manhattan": "cityblock", "csls": "cosine"}.get(similarity, similarity))
    if similarity == "csls":
        exact = 2 * exact - np.sort(exact, 1)[:, -10:].mean(1)[:, None] - np.sort(exact, 0)[-10:].mean(0)
    pairs, scores, _ = nearest_pairs(Given(), np.arange(25), np.arange(25), similarity, 10, both_ways=False)
    assert np.corrcoef(scores, exact[pairs.source, pairs.target])[0, 1] > 0.99999
    assert Pairs(np.arange(25), exact.argmax(1)).among(pairs).all()


@pytest.mark.parametrize("assignment", ["greedy", "mutual", "stable", "hungarian", "sinkhorn"])
@pytest.mark.parametrize("similarity", ["cosine", "euclidean", "manhattan", "csls"])
def test_each_strategy_links_and_leaves_some_unlinked(similarity, assignment):
    source, target, gold = world(overlap=0.6)
    found = pairs_of(align(source, target, method="autoalign", similarity=similarity, assignment=assignment))
    assert f1(found, gold) > 0.9
    assert len(found) < source.count("rdfs:label")
    assert assignment == "greedy" or len({end for _, end in found}) == len(found)
