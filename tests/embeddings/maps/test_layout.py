import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors

import lab
from lab.embeddings.maps import clusters, layout
from lab.embeddings.vectors import unit


@settings(max_examples=15)
@given(count=st.integers(2, 400), k=st.integers(1, 60), seed=st.integers(0, 99))
def test_the_neighbors_are_scikit_learns(count, k, seed):
    k = min(k, count - 1)
    vectors = unit(np.random.default_rng(seed).normal(size=(count, 6))).astype(np.float32)
    rows, cosines = layout.nearest_neighbors(vectors, k)
    distances, _ = NearestNeighbors(n_neighbors=k, metric="cosine").fit(vectors).kneighbors()
    assert cosines == pytest.approx(1 - distances, abs=1e-5)
    assert np.einsum("pd,pkd->pk", vectors, vectors[rows]) == pytest.approx(cosines, abs=1e-5)
    assert not (rows == np.arange(count)[:, None]).any()


def test_the_share_of_neighbors_kept_worked_out_on_paper():
    places = np.array([[0, 0], [1, 0], [3, 0], [10, 0]])  # The nearest two are 1 and 2; 0 and 2; 1 and 0; 2 and 1.
    in_the_model = np.array([[1, 2], [0, 3], [3, 0], [0, 1]])
    assert layout.share_kept(places, in_the_model).tolist() == [1, 0.5, 0.5, 0.5]


def test_groups_in_the_model_become_the_clusters_of_the_picture():
    rng = np.random.default_rng(0)
    groups = np.arange(300) % 6
    matrix = rng.normal(size=(6, 20))[groups] + rng.normal(0, 0.2, (300, 20))
    points = lab.map_vectors(lab.Vectors([f"w{row}" for row in range(300)], matrix)).points
    assert adjusted_rand_score(groups, points["cluster"]) == 1
    _, nearest = NearestNeighbors(n_neighbors=5).fit(points[["x", "y"]]).kneighbors()
    assert (groups[nearest] == groups[:, None]).all()


def test_a_cluster_of_texts_is_named_by_the_words_that_set_it_apart():
    texts = ["new oak table", "new 2026 table for the oak room", "new pine tables", "new usb cable", "new hdmi cable"]
    assert clusters.text_names(texts, np.array([0, 0, 0, 1, 1]), 1) == ["oak", "cable"]
