import json
import shutil

import pytest
from streamlit.testing.v1 import AppTest

import lab
from lab.dashboard import views
from lab.experiments.clicks import click_results
from lab.experiments.presets import find_preset
from lab.places import bundled

PAGES = ["neighborhoods", "misspellings", "clicks"]


def open_page(name):
    app = AppTest.from_file(bundled("app.py"), default_timeout=120).run()
    app.switch_page(f"{views.__path__[0]}/{name}.py").run()
    assert not app.exception
    return app


def traces(app):
    return [trace.get("name") for trace in json.loads(app.get("plotly_chart")[0].proto.spec)["data"]]


@pytest.mark.parametrize("name", PAGES)
def test_an_empty_lab_offers_to_train(name):
    app = open_page(name)
    assert app.button[0].label == "Train the missing models"
    assert "fills by itself" in app.info[0].value


def test_neighbors_are_the_models_own(trained_home):
    app = open_page("neighborhoods")
    assert not app.button
    app.text_input[0].set_value("Watter").run()
    assert [table.value["word"].tolist() for table in app.dataframe] == [
        lab.load(f"tiny-{name}").neighbors("watter")["word"].tolist() for name in ("subword", "moe", "retrofit")
    ]
    assert any("no n-grams" in caption.value for caption in app.caption)  # skipgram's column
    assert app.get("plotly_chart")


@pytest.mark.parametrize(("typed", "tables"), [("", 0), ("?!", 0), ("日本語", 0), ("**water** <b>x</b>", 4)])
def test_anything_can_be_typed(trained_home, typed, tables):
    app = open_page("neighborhoods").text_input[0].set_value(typed).run()
    assert not app.exception and len(app.dataframe) == tables


def test_the_pairs_add_up_to_the_scores(trained_home):
    app = open_page("misspellings")
    scores, pairs = (table.value for table in app.dataframe)
    mrr = (1 / pairs["moe"]).where(pairs["moe"] <= 10, 0).mean()
    assert scores.set_index("model").loc["moe", "MRR@10 (95% interval)"].startswith(f"{mrr:.3f}")
    assert traces(app)[:6] == ["skipgram", "subword", "moe", "retrofit", "fasttext", "edit distance"]

    app.text_input[0].set_value(pairs["correction"][0].upper()).run()
    assert 0 < len(app.dataframe[1].value) < len(pairs)


def test_the_clicks_page_shows_the_experiments_results(trained_home):
    app = open_page("clicks")
    summary = click_results(find_preset()).summary
    assert [text[:5] for text in app.dataframe[0].value["AUC (95% interval)"]] == [
        f"{auc:.3f}" for auc in sorted(summary["auc"], reverse=True)
    ]
    assert {"ceiling", "FELR", "DeepWordPosMatch", "impressions"} < set(traces(app))


def test_pages_show_what_is_finished_so_far(trained_home, home, monkeypatch):
    shutil.copytree(trained_home, home, ignore=shutil.ignore_patterns("*-felr-*", "tiny-moe-*"))
    monkeypatch.setenv("LAB_HOME", str(home))
    assert "FELR" not in (shown := traces(open_page("clicks"))) and "DeepCharMatch" in shown
    assert "moe" not in (shown := traces(open_page("misspellings"))) and "subword" in shown


def test_a_users_own_run_is_shown(topic_run, monkeypatch):
    monkeypatch.setenv("LAB_APP_RUNS", str(topic_run))
    assert open_page("neighborhoods").dataframe[0].value.equals(lab.load(topic_run).neighbors("guitar"))


def test_a_comparison_opens_on_the_clicks_page(simulated_log):
    results = lab.compare_ctr(simulated_log[:2000].drop(columns="true_ctr"), models="felr")
    app = open_page("clicks")
    assert traces(app) == ["No text", "FELR", "impressions"] and app.subheader[0].value == "Clicks"
    assert app.dataframe[0].value["AUC (95% interval)"][0].startswith(f"{results.summary['auc'].max():.3f}")
