import shutil
from pathlib import Path

import pytest
from driving import charts, finish_task, open_page, press, text_of, traces

import lab
from lab.dashboard import uploads
from lab.dashboard.sections.words import explore, typo_scores
from lab.storage.paths import bundled
from lab.thesis import registry
from lab.thesis.presets import find_preset
from lab.thesis.training.click_models import click_results

LOCAL = [("neighborhoods", name) for name in ("Neighbors", *explore.VIEWS)]
LOCAL += [("policy", "A sentence"), ("misspellings", "Try a word"), ("clicks", "Playground")]
BOTH = [("misspellings", "Scores"), ("misspellings", "Trade-off")]
BOTH += [("clicks", name) for name in ("Frequency", "Segments", "Calibration")]
PANELS = {(panel.page, panel.view) for each in registry.experiments().values() for panel in each.panels}
EXAMPLES = {
    uploads.CLICKS: "Compare the click models",
    uploads.CATALOG: "Index it, to search it",
    uploads.CORPUS: "Train",
    uploads.VECTOR_FILE: "Make them robust to misspellings",
}


@pytest.mark.parametrize(("page", "name"), sorted(PANELS))
def test_an_empty_lab_shows_the_reference_results(page, name):
    titles = [chart["layout"]["title"]["text"] for chart in charts(open_page(page, view=name))]
    assert titles and all("full preset" in title for title in titles)
    assert all(("simulated" in title) == (page == "clicks" and name != "Real data") for title in titles)


@pytest.mark.parametrize(("page", "name"), [("overview", ""), *LOCAL[-4:]])
def test_an_empty_lab_offers_to_train_what_needs_models(page, name):
    assert "Train the missing models" in [button.label for button in open_page(page, view=name).button]


@pytest.mark.parametrize(("page", "name"), LOCAL + BOTH)
def test_a_trained_lab_fills_every_view_from_its_own_runs(saved_runs, page, name):
    app = open_page(page, view=name, word="water")
    assert (charts(app) or app.dataframe) and not app.info and "full preset" not in str(charts(app))


def test_the_overview_links_each_verdict(saved_runs):
    app = open_page("overview")
    assert any('href="verdict?claim=ctr-blends-1' in html.proto.body for html in app.get("html"))


def test_neighbors_are_the_models_own_and_the_address_holds_the_word(saved_runs, demo_run):
    app = open_page("neighborhoods").text_input[0].set_value("Watter").run()
    assert [table.value["word"].tolist() for table in app.dataframe] == [
        lab.load(demo_run(name)).neighbors("watter")["word"].tolist() for name in ("subword", "moe", "retrofit")
    ]
    assert "no n-grams" in text_of(app.caption)  # skipgram's column
    assert "Watter" in app.query_params["word"]


@pytest.mark.parametrize(("typed", "tables"), [("", 0), ("?!", 0), ("日本語", 0), ("**water** <b>x</b>", 4)])
def test_anything_can_be_typed(saved_runs, typed, tables):
    assert len(open_page("neighborhoods", word=typed).dataframe) == tables


def test_offensive_and_rare_words_are_hidden_as_asked(monkeypatch):
    Path("v.txt").write_text("cat 1 0\nshit 1 0.1\ndog 1 0.5\nbird 0 1\n")  # counts by Zipf's law: 20, 10, 6, 5
    monkeypatch.setenv("LAB_APP_RUNS", str(lab.embeddings.api.querying.as_run("v.txt").path))
    app = open_page("neighborhoods", word="cat")
    assert app.dataframe[0].value["word"].tolist() == ["dog", "bird"]
    app.toggle[0].set_value(True)
    assert app.select_slider[0].set_value(10).run().dataframe[0].value["word"].tolist() == ["shit"]


def test_the_pairs_add_up_to_the_scores(saved_runs):
    pairs, scores = (table.value for table in open_page("misspellings").dataframe)
    mrr = (1 / pairs["moe"]).where(pairs["moe"] <= 10, 0).mean()
    assert scores.set_index("model").loc["moe", "MRR@10 (95% interval)"].startswith(f"{mrr:.3f}")
    missed = open_page("misspellings", show="moe misses", k="5").dataframe[0].value
    assert len(missed) == (~(pairs["moe"] <= 5)).sum()


def test_the_downloaded_pairs_give_every_point_and_no_point_hides_another(saved_runs, monkeypatch):
    downloads = {}
    monkeypatch.setattr(typo_scores, "download", lambda table, name: downloads.update({name: table}))
    app = open_page("misspellings", k="5")
    for score in downloads["misspelling-scores"].query("k == 5").itertuples():
        assert downloads["misspelling-pairs"][f"{score.model}: {score.metric}@5"].mean() == pytest.approx(score.value)
    places = [x for trace in charts(app)[0]["data"] if trace["xaxis"] == "x" for x in trace["x"]]
    assert "edit distance" in traces(app) and len(set(places)) == len(places)


def test_the_clicks_page_shows_the_experiments_results_and_a_bins_queries(saved_runs):
    app, results = open_page("clicks"), click_results(find_preset())
    _, examples, inputs, scores = (table.value for table in app.dataframe)
    assert inputs.set_index("model").iloc[:, 0][["FELR", "SoftMatch (ours)"]].tolist() == ["text", "text, position"]
    assert [text[:5] for text in scores["AUC (95% interval)"]] == [
        f"{auc:.3f}" for auc in sorted(results.summary["auc"], reverse=True)
    ]
    assert (
        len(examples)
        and not examples["query"].isin(lab.thesis.training.click_models.periods(find_preset()).earlier["query"]).any()
    )


def test_pages_show_what_is_finished_and_whole(saved_runs, demo_run, home, monkeypatch):
    shutil.copytree(saved_runs, home, ignore=shutil.ignore_patterns("*-felr-*", ".*"))
    monkeypatch.setenv("LAB_HOME", str(home))
    assert "FELR" not in (shown := traces(open_page("clicks"))) and "DeepCharMatch" in shown
    (demo_run("moe") / "arrays.safetensors").write_text("cut off")
    app = open_page("misspellings")
    assert "moe" not in traces(app) and "subword" in traces(app) and "damaged" in app.warning[0].value


def test_a_comparison_opens_on_the_clicks_page(simulated_log):
    results = lab.compare_ctr(simulated_log[:2000].drop(columns="true_ctr"), models="felr")
    app = open_page("clicks", results="log-comparison")
    assert traces(app) == ["No text", "FELR", "impressions"] and "simulated" not in str(charts(app))
    assert app.dataframe[-1].value["AUC (95% interval)"][0].startswith(f"{results.summary['auc'].max():.3f}")


@pytest.mark.parametrize("kind", uploads.KINDS)
def test_each_kind_of_upload_is_previewed(kind, topic_run, monkeypatch):
    monkeypatch.setenv("LAB_APP_RUNS", str(topic_run))
    app = press(open_page("your_data", kind=kind), "Use a made-up example")
    assert kind not in EXAMPLES or EXAMPLES[kind] in [button.label for button in app.button]
    assert "See it as a map" in [link.label for link in app.get("page_link")]
    assert app.code or any("used" in caption.value for caption in app.caption)
    press(press(app, "Delete this upload"), "Yes, for good")
    assert not uploads.listed(kind)


def test_an_upload_stays_in_its_folder_and_its_columns_can_be_mapped(home):
    log = (bundled("data") / "clicks.csv").read_text(encoding="utf-8").replace("query", "Suche")
    assert uploads.keep(uploads.CLICKS, "../../x.csv", log.encode()).parents[2] == home / "uploads"
    app = open_page("your_data", terms="Phrases", **{"column-query": "Suche"})
    assert "running shoes" in app.dataframe[-1].value["term"].tolist()


@pytest.mark.slow
def test_training_survives_a_reload_and_can_be_cancelled():
    uploads.keep(uploads.CORPUS, "mine.txt", (bundled("data") / "corpus.txt").read_bytes())
    press(open_page("train", corpus="mine.txt", method="skipgram"), "Train")
    assert finish_task().more["losses"]
    app = open_page("train", corpus="mine.txt")
    assert "done" in app.success[0].value and charts(app)
    assert len(open_page("neighborhoods", word="guitar").dataframe[0].value) == 10

    press(open_page("train", corpus="demo"), "Train")
    assert "cancelled" in press(open_page("train"), "Cancel").warning[0].value and len(lab.list_runs()) == 1
