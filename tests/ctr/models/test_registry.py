import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, roc_auc_score

import lab
from lab.ctr.models.registry import BLENDS, CLICK_MODELS, MATCHERS, TITLES


@pytest.fixture
def train(topic_run, tiny_encoder):
    def run(name, log, out="model", **options):
        options = {"filters": 8, "epochs": 2} | options if name in (*MATCHERS, *BLENDS) else {}
        if name == "encoder":
            options["encoder"] = tiny_encoder
        return lab.train_ctr(
            name, log, out, vectors=topic_run if CLICK_MODELS[name].takes_vectors else None, threads=1, **options
        )

    return run


@pytest.fixture(scope="module")
def shop(topics):
    """Clicks depend on whether query and ad share a topic, and on the position."""
    rng, words = np.random.default_rng(0), np.array([group[:3] for group in topics.values()]).ravel()
    query, ad, position = rng.integers(9, size=8000), rng.integers(9, size=8000), rng.integers(1, 3, size=8000)
    rate = np.where(query // 3 == ad // 3, 0.8, 0.1) / position**2
    columns = {"query": words[query], "title": words[ad], "position": position, "click": rng.random(8000) < rate}
    return pd.DataFrame(columns).assign(time=np.arange(8000), true_ctr=rate)


@pytest.mark.parametrize("name", ["felr", "search2vec", "production", *MATCHERS, "dwpp", "soft-match"])
@pytest.mark.slow
def test_a_model_learns_what_it_can_see_and_scores_each_row_on_its_own(train, shop, name):
    earlier, later = lab.split_ctr(shop)
    run = train(name, earlier, filters=16, epochs=30)
    predicted = lab.predict_ctr(run, later)["predicted_ctr"]
    placed = name in ("production", "deep-char-pos", "deep-word-pos", "dwpp", "soft-match")
    visible = later["true_ctr"] * (1 if placed else later["position"] ** 2)
    assert roc_auc_score(later["click"], predicted) > roc_auc_score(later["click"], visible) - 0.03
    assert predicted.sum() / later["true_ctr"].sum() == pytest.approx(1, abs=0.1)

    rows = pd.DataFrame(
        {
            "query": ["apple", "apple", "日本 " * 99, ""],
            "title": ["axe", "axe", "x " * 500, ""],
            "position": [1, 9, 1, 1],
        }
    )
    together, alone = (lab.predict_ctr(run, table)["predicted_ctr"] for table in (rows, rows[:1]))
    assert together.between(0, 1).all()
    assert together[0] == pytest.approx(alone[0], abs=1e-6)
    assert (together[0] > together[1] + 1e-6) == placed


@pytest.mark.parametrize("name", ["felr", "search2vec", "deep-word-pos", "deep-char"])
@pytest.mark.slow
def test_the_saved_model_is_the_one_that_was_best_on_the_latest_rows(train, simulated_log, name):
    log = simulated_log[-2000:]
    run = train(name, log, epochs=40, lr=0.01)
    history, validation = pd.read_parquet(run / "history.parquet"), lab.split_ctr(log, share=1 / 8)[1]
    assert not history["kept"].iloc[-1] and len(history) < 100
    predicted = lab.predict_ctr(run, validation)["predicted_ctr"]
    assert log_loss(validation["click"], predicted) == pytest.approx(history["validation_loss"].min(), abs=1e-5)


@pytest.mark.parametrize("name", ["search2vec", "dwpp", "soft-match"])
@pytest.mark.slow
def test_no_model_reads_the_true_rate_and_one_thread_repeats(train, shop, name):
    first, second = (
        lab.predict_ctr(train(name, log), shop[:50])["predicted_ctr"] for log in (shop, shop.drop(columns="true_ctr"))
    )
    assert first.equals(second)


def test_counts_train_the_same_model_as_their_single_impressions(train, shop):
    single = shop.drop(columns="time")
    counts = single.groupby(["query", "title", "position"], as_index=False)["click"].agg(
        clicks="sum", impressions="size"
    )
    runs = [train("deep-char-pos", log, out) for log, out in ((single, "a"), (counts, "b"))]
    assert lab.predict_ctr(runs[0], shop[:50]).equals(lab.predict_ctr(runs[1], shop[:50]))
    assert json.loads((runs[1] / "run.json").read_text())["facts"]["held_out_by"] == "query"


@pytest.mark.parametrize("name", TITLES)
@pytest.mark.parametrize("pairs", [1, 65])
@pytest.mark.slow
def test_very_small_logs_train(train, name, pairs):
    log = pd.DataFrame(
        [(f"q{i}", "ad", 1, 1, 5, day) for day in (1, 2) for i in range(pairs)],
        columns=["query", "title", "position", "clicks", "impressions", "time"],
    )
    run = train(name, log, batch_size=64, query_length=3, ad_length=8)
    assert lab.predict_ctr(run, log[:1])["predicted_ctr"].between(0, 1, inclusive="neither").all()


def test_predicting_the_training_rows_is_pointed_out(train, shop):
    with pytest.warns(lab.LabWarning, match="trained on these rows"):
        lab.predict_ctr(train("felr", shop), shop)


def test_a_log_without_clicks_is_refused(train, shop):
    with pytest.raises(lab.LabError, match="no clicks"):
        train("felr", shop.assign(click=0))


@pytest.mark.parametrize(("name", "lengths"), [("deep-char-pos", [35, 140]), ("deep-word-pos", [7, 40])])
def test_the_matchers_run_at_the_published_lengths(train, shop, name, lengths):
    run = train(name, shop, published=True, filters=None, epochs=1)
    settings = json.loads((run / "run.json").read_text())["recipe"]["settings"]
    assert [settings[key] for key in ("query_length", "ad_length", "filters")] == [*lengths, 64]
    ads = pd.DataFrame({"query": "apple", "title": ["axe " * 33 + word for word in ("saw", "plum")], "position": 1})
    assert lab.predict_ctr(run, ads)["predicted_ctr"].nunique() == 2, "the 34th word is read"


@pytest.mark.slow
def test_a_saved_blend_is_the_average_of_its_parts_and_a_stack_fits_better(train, shop):
    parts = [lab.predict_ctr(train(name, shop), shop[:50])["predicted_ctr"] for name in ("deep-char", "production")]
    average, stack = (train("dcp", shop, out, stack=out == "stack") for out in ("average", "stack"))
    assert lab.predict_ctr(average, shop[:50])["predicted_ctr"].tolist() == pytest.approx((sum(parts) / 2).tolist())
    losses = [json.loads((run / "run.json").read_text())["facts"]["validation_log_loss"] for run in (stack, average)]
    assert losses[0] < losses[1]
    assert {path.suffix for path in stack.iterdir()} == {".json", ".safetensors", ".parquet"}


def test_a_word_matcher_takes_a_vector_file_learns_unknown_words_and_corrects_spelling(shop, tmp_path):
    (tmp_path / "glove.txt").write_text("hello 1 0 0 0 0 0 0 0\nworld 0 1 0 0 0 0 0 0\n")
    run = lab.train_ctr("deep-word", shop, vectors="glove.txt", correct=True, filters=8, threads=1)
    rows = pd.DataFrame({"query": ["banana", "bannana", "chisel"], "title": "apple"})
    right, misspelled, other = lab.predict_ctr(run, rows)["predicted_ctr"]
    assert right == pytest.approx(misspelled) and right > 2 * other
