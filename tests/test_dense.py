import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from autoalign.core.dense import nearest, unit_vectors

METRICS = ["dot", "euclidean", "manhattan"]


def distances(queries, items, metric):
    return -queries @ items.T if metric == "dot" else cdist(queries, items, metric.replace("manhattan", "cityblock"))


@pytest.mark.parametrize("metric", METRICS)
@given(seed=st.integers(0, 10_000), k=st.sampled_from([1, 5, 40, 100]))
def test_exact_search_lists_the_nearest_first(metric, seed, k):
    rng = np.random.default_rng(seed)
    queries, items = (rng.normal(size=(size, 4)) for size in rng.integers(0, 60, 2))
    wanted = distances(queries, items, metric).argsort()[:, :k]
    rows, columns = nearest(queries, items, k, metric)
    assert rows.tolist() == np.indices(wanted.shape)[0].ravel().tolist()
    assert columns.tolist() == wanted.ravel().tolist()


@pytest.mark.parametrize("metric", METRICS)
def test_approximate_search_finds_near_copies(metric):
    items = unit_vectors(np.random.default_rng(0).normal(size=(3000, 32)))
    _, found = nearest(items + np.roll(items, 1, 1) / 5, items, 1, metric, exact_up_to=0)
    assert np.mean(found == np.arange(3000)) > 0.98


@given(size=st.integers(1, 300), k=st.sampled_from([3, 200]), kinds=st.sampled_from([1, 4, 300]))
def test_approximate_search_lists_no_pair_twice_even_among_copies(size, k, kinds):
    vectors = np.random.default_rng(size).normal(size=(kinds, 8)).astype(np.float32)
    items = unit_vectors(vectors)[np.arange(size) % kinds]
    rows, columns = nearest(items, items, k, exact_up_to=0)
    assert len(set(zip(rows, columns, strict=True))) == len(rows)
    assert set(rows) == set(range(size))
