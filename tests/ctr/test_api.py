import os

import pandas as pd
import pytest

import lab


@pytest.fixture
def log():
    rows = [(f"q{day}", "<b>ad", day, 1, 30, 100) for day in range(40)]
    rows += [(f"q{day}", "<b>ad", day, 2, 10, 100) for day in range(40)]
    return pd.DataFrame(rows, columns=["query", "title", "time", "position", "clicks", "impressions"])


def test_a_loaded_click_model_predicts_and_serves_as_its_run(log):
    path = lab.train_ctr("no-text", log)
    model = lab.load(path)
    rows = log.iloc[[0, -1]]
    assert model.predict(rows)["predicted_ctr"].tolist() == pytest.approx([0.3, 0.1], abs=0.01)
    assert lab.predict_ctr(model, rows).equals(model.predict(rows))
    assert model.explain("red guitar", "cheap guitars", position=2)["predicted"][0] == pytest.approx(0.1, abs=0.01)
    assert os.fspath(model) == str(path)


def test_a_click_model_shows_what_it_sees_and_its_auc(log):
    summary = lab.load(lab.train_ctr("no-text", log))._repr_html_()
    assert ">position<" in summary and "simulated" not in summary
    assert ">0.656<" in summary  # 3/4 of the clicks are at position 1, and 9/16 of the misses at position 2


def test_scores_show_themselves_and_only_saved_ones_have_a_path(log):
    saved = lab.compare_ctr(log, models="no-text")
    assert "0.656" in lab.load(saved)._repr_html_()
    with pytest.raises(lab.LabError, match="not saved"):
        lab.predict_ctr(lab.evaluate_ctr(log, "position"), log)


def test_a_wrong_kind_of_argument_is_refused(log, topic_run):
    run = lab.train_ctr("no-text", log)
    calls = [
        lambda: lab.simulate_ctr(3),
        lambda: lab.simulate_ctr(searches="many"),
        lambda: lab.simulate_ctr(searches=1000, seed="one"),
        lambda: lab.split_ctr(3),
        lambda: lab.split_ctr(log, ["a.csv"]),
        lambda: lab.split_ctr(log, date_format=3),
        lambda: lab.shard_ctr(3, "shards"),
        lambda: lab.shard_ctr(log, "shards"),
        lambda: lab.shard_ctr("log.csv", None),
        lambda: lab.train_ctr(log, "felr"),
        lambda: lab.train_ctr("felr", None),
        lambda: lab.train_ctr("no-text", log, 3),
        lambda: lab.train_ctr("felr", log, columns=["title"]),
        lambda: lab.train_ctr("felr", log, columns={"title": 3}),
        lambda: lab.train_ctr("deep-word", log, vectors=3),
        lambda: lab.train_ctr("encoder", log, encoder=3),
        lambda: lab.predict_ctr([run], log),
        lambda: lab.predict_ctr(lab.load(topic_run), log),
        lambda: lab.predict_ctr(run, [1, 2]),
        lambda: lab.predict_ctr(run, log, name=3),
        lambda: lab.explain_ctr(run, ["red"], "guitar"),
        lambda: lab.evaluate_ctr(log, 3),
        lambda: lab.evaluate_ctr(log, "position", earlier=3),
        lambda: lab.evaluate_ctr(log, "position", tail="rare"),
        lambda: lab.compare_ctr(None),
        lambda: lab.compare_ctr(log, models=3),
        lambda: lab.compare_ctr(log, models=[["felr"]]),
        lambda: lab.score_ctr(3, run),
    ]
    for call in calls:
        with pytest.raises(lab.LabError):
            call()
