"""Soft match, wherever a click model works."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, roc_auc_score

import lab
from lab.ctr.logs import sharding
from lab.storage.runs import open_run

SEEN = 7  # of each topic's ten words


@pytest.fixture(scope="module")
def vectors(topics):
    """The words of a topic lie close together."""
    noise = np.random.default_rng(0).normal(size=(30, 32))
    return lab.Vectors([word for words in topics.values() for word in words], np.eye(3, 32).repeat(10, 0) + noise / 10)


@pytest.fixture(scope="module")
def shop(topics):
    """An ad is clicked more if it is on the query's topic, if its brand is Acme, and at the top."""
    rng = np.random.default_rng(0)
    words = np.ravel([group[:SEEN] for group in topics.values()])
    query, ad = rng.integers(len(words), size=(2, 6000))
    brand = rng.choice(["acme", "zeta"], 6000)
    position = rng.integers(1, 3, size=6000)
    rate = np.where(query // SEEN == ad // SEEN, 0.4, 0.05) * np.where(brand == "acme", 2, 1) / position
    columns = {"query": words[query], "title": pd.Series(words[ad]) + " " + brand, "position": position}
    return pd.DataFrame(columns).assign(click=rng.random(6000) < rate, time=np.arange(6000), true_ctr=rate)


@pytest.fixture(scope="module")
def run(shop, vectors, tmp_path_factory):
    folder = tmp_path_factory.mktemp("soft-match")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAB_HOME", str(folder / "home"))
        return lab.train_ctr("soft-match", shop, folder / "run", vectors=vectors)


def rates(run, queries, titles):
    return lab.predict_ctr(run, pd.DataFrame({"query": queries, "title": titles, "position": 1}))["predicted_ctr"]


def below_the_ceiling(log, predicted):
    return roc_auc_score(log["click"], log["true_ctr"]) - roc_auc_score(log["click"], predicted)


def test_it_matches_words_that_the_log_never_held_and_remembers_a_brand(run):
    right, wrong, other_brand = rates(run, "violin", ["trumpet acme", "peach acme", "trumpet zeta"])
    assert right > 3 * wrong and right > 1.3 * other_brand


def test_it_reads_a_misspelled_query_as_the_one_that_was_meant(run):
    right, misspelled = rates(run, ["guitar", "guitarr"], "cello acme")
    assert misspelled == pytest.approx(right)


def test_the_saved_model_is_the_best_on_the_validation_period_of_both_rates(run, shop):
    history = open_run(run).table("history")
    validation = lab.split_ctr(shop, share=1 / 8)[1]
    loss = log_loss(validation["click"], lab.predict_ctr(run, validation)["predicted_ctr"])
    assert history["wide_rate"].nunique() == 2
    assert loss == pytest.approx(history["validation_loss"].min(), abs=1e-5)
    assert loss == pytest.approx(history.query("kept")["validation_loss"].item(), abs=1e-5)


def test_an_explanation_credits_the_matching_word(run):
    effects = lab.explain_ctr(run, query="guitar", title="cello peach acme").set_index("piece")["effect"]
    assert effects["cello"] > 0.1 and effects["cello"] > effects["peach"] + 0.1


@pytest.mark.slow
def test_a_comparison_finds_it_and_its_blend_better_than_no_text(shop, vectors):
    verdicts = lab.compare_ctr(shop[:4000], shop[4000:], models=["soft-match", "smp"], vectors=vectors).summary
    assert verdicts.set_index("model").loc[["soft-match", "smp"], "verdict"].tolist() == ["higher", "higher"]


def test_as_a_classifier_it_predicts_what_its_run_does(run, shop, vectors):
    classifier = lab.ClickClassifier("soft-match", vectors=vectors).fit(shop, shop["click"])
    expected = lab.predict_ctr(run, shop[:50])["predicted_ctr"].to_numpy()
    assert classifier.predict_proba(shop[:50])[:, 1] == pytest.approx(expected, abs=1e-5)


@pytest.mark.slow
def test_it_learns_from_several_shards(shop, vectors, monkeypatch):
    monkeypatch.setattr(sharding, "SHARD", 800)
    shop.to_parquet("log.parquet")
    assert lab.shard_ctr("log.parquet", "shards")["shards"][0] > 1
    run = lab.train_ctr("soft-match", "shards", vectors=vectors, epochs=3)
    later = lab.split_ctr(shop)[1]
    predicted = lab.predict_ctr(run, later)["predicted_ctr"]
    assert below_the_ceiling(later, predicted) < 0.03
    auc = lab.score_ctr("shards", run).summary["auc"].item()
    assert auc == pytest.approx(roc_auc_score(later["click"], predicted), abs=1e-3)


@pytest.mark.slow
def test_without_the_hub_it_still_learns_from_the_words_that_match(shop):
    earlier, later = lab.split_ctr(shop)
    with pytest.warns(lab.LabWarning) as warnings:
        run = lab.train_ctr("soft-match", earlier)
    assert any("stand-in" in str(warning.message) for warning in warnings)
    predicted = lab.predict_ctr(run, later)["predicted_ctr"]
    assert roc_auc_score(later["click"], predicted) > roc_auc_score(later["click"], -later["position"]) + 0.05
