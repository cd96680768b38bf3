import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline

import lab
from lab.embeddings.vectors import unit


def test_a_text_is_the_mean_of_its_words_that_have_vectors(topic_run):
    vectors, embedder = lab.load(topic_run), lab.TextEmbedder(topic_run)
    with pytest.raises(NotFittedError):
        embedder.transform(["apple"])
    found = embedder.fit_transform(text for text in ["Apple, gitar 日本", None, "日本"])
    np.testing.assert_allclose(found[0], (unit(vectors.vector("apple")) + unit(vectors.vector("gitar"))) / 2, atol=1e-6)
    assert found.shape == (3, 16) and not found[1:].any()


def test_the_embedder_trains_inside_a_cross_validated_pipeline(topic_file, topics, home):
    texts = topic_file.read_text().splitlines()[:300]
    embedder = lab.TextEmbedder(method="skipgram", settings={"dim": 8, "sample": 0, "epochs": 2})
    labels = [text.split()[0] in topics["music"] for text in texts]
    assert cross_val_score(make_pipeline(embedder, LogisticRegression()), texts, labels, cv=2).min() > 0.95
    assert not home.exists()


@pytest.mark.slow
def test_the_classifier_is_the_model_that_train_ctr_makes(simulated_log):
    log = simulated_log[:3000]
    labels = log["click"].map({0: "no", 1: "yes"})
    fitted = make_pipeline(clone(lab.ClickClassifier("production"))).fit(log.assign(click=0), labels)
    expected = lab.predict_ctr(lab.train_ctr("production", log), log[:200])["predicted_ctr"]
    np.testing.assert_allclose(fitted.predict_proba(log[:200])[:, 1], expected)
    assert fitted.predict(log[:200]).tolist() == np.where(expected > 0.5, "yes", "no").tolist()
    scores = cross_val_score(
        lab.ClickClassifier("no-text"), log, labels, groups=log["query"], cv=GroupKFold(2), scoring="roc_auc"
    )
    assert scores.min() > 0.6


def test_a_weight_counts_as_impressions():
    rows = pd.DataFrame({"query": [f"q{i // 2}" for i in range(40)], "title": "ad"})
    fitted = lab.ClickClassifier("no-text").fit(rows, [1, 0] * 20, sample_weight=[30, 70] * 20)
    assert fitted.predict_proba(rows[:1])[0] == pytest.approx([0.7, 0.3], abs=1e-3)


def test_lists_of_words_are_embedded_as_given():
    vectors = lab.Vectors(["blu_ray", "blu", "ray"], [[1, 0], [0, 1], [0, 1]])
    assert lab.TextEmbedder(vectors).fit_transform([["blu_ray"], ["blu", "ray"]]).tolist() == [[1, 0], [0, 1]]
