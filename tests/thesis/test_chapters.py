import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lab
from lab.embeddings.benchmarks.spellcheck import with_spellcheck
from lab.embeddings.vectors import Vectors
from lab.readers import datasets
from lab.retrieval.evaluation.results import ALL, MRR
from lab.retrieval.rankers.hits import BM25, LOOKUP
from lab.thesis import registry
from lab.thesis.chapter4 import transformer as transformer_experiment
from lab.thesis.outcome import load
from lab.thesis.presets import PRESETS


@pytest.mark.parametrize(
    "name",
    [
        name
        for name in registry.experiments()
        if name not in ("transformer", "ctr-trec", "ctr-home-depot", "ctr-headlines", "search", "bestbuy-xbox")
    ],
)
@pytest.mark.slow
def test_an_experiment_runs_draws_and_is_saved_whole(trained_home, name):
    outcome = lab.experiment(name, out="results")
    saved, settings = load(Path("results", name))
    assert settings["name"] == "tiny" and saved.notes == outcome.notes != []
    for title, table in outcome.tables.items():
        assert len(table) and saved.tables[title].shape == table.shape
    assert outcome.figures and all("tiny preset" in f.layout.title.text for f in outcome.figures.values())
    if name in registry.groups()["chapter4"] and name != "contrastive":  # which compares two losses of one model
        assert "edit distance" in set(outcome.tables["scores"]["model"])


@pytest.mark.slow
def test_on_best_buys_files_a_lookup_finds_the_nicknames_that_keywords_miss(monkeypatch):
    games = {"mw3": "Modern Warfare", "gow": "Gears Battle", "nfs": "Speed Racing", "acr": "Creed Revelations"}
    products = pd.DataFrame({"sku": range(4), "name": games.values()})
    times = pd.date_range("2011-08-01", periods=200, freq="h")
    clicks = pd.DataFrame({"query": [*games] * 50, "sku": [*range(4)] * 50, "click_time": times})
    files = {}
    for name, table in {"products.csv": products, "clicks.csv": clicks}.items():
        content = table.to_csv(index=False).encode()
        files[name] = datasets.File(f"bestbuy-xbox/{name}", len(content), hashlib.sha256(content).hexdigest(), url="")
        files[name].local.parent.mkdir(parents=True, exist_ok=True)
        files[name].local.write_bytes(content)
    monkeypatch.setattr(datasets, "files", lambda _, name: [files[name]])

    outcome = lab.experiment("bestbuy-xbox")
    scores = outcome.tables["scores"].query(f"segment == '{ALL}' and metric == '{MRR}'").set_index("model")["value"]
    assert (scores[LOOKUP], scores[BM25]) == (1, 0) and outcome.figures["mrr"].data


@pytest.mark.parametrize("name", registry.experiments())
def test_a_reference_result_comes_with_the_lab(cli, name):
    assert json.loads(cli("experiment", name, "--reference", "--json")[1])[name]["preset"] == "full"
    assert all(figure.data for figure in lab.experiment(name, reference=True).figures.values())


def test_sampled_offsets_follow_the_closed_form():
    shares = lab.experiment("offsets").tables["offsets"].pivot(index="offset", columns="source", values="share")
    assert shares["closed form"].tolist() == pytest.approx(np.array([1, 2, 3, 4, 5, 5, 4, 3, 2, 1]) / 30)
    assert shares["sampled"].tolist() == pytest.approx(shares["closed form"].tolist(), abs=0.002)


def test_the_policy_over_a_typed_sentence_follows_its_equation(demo_run):
    with pytest.warns(lab.LabWarning, match="qqqq"):
        rows = lab.experiment("sentence", text="Water qqqq in the river").tables["weights"].query("center == 'water'")
    assert rows["behavior"].tolist() == pytest.approx([5 / 12, 4 / 12, 3 / 12])
    run = lab.storage.runs.open_run(demo_run("word2vec-pi"), "vectors")
    vectors = lab.load(run.path)
    scores = run.array("outputs")[[vectors.row(word) for word in rows["context"]]] @ vectors.vector("water")
    target = rows["behavior"] * np.exp(scores / 3)
    assert rows["target"].tolist() == pytest.approx((target / target.sum()).tolist(), abs=1e-5)
    assert rows["weight"].tolist() == pytest.approx((rows["target"] / rows["behavior"]).clip(upper=2).tolist())


@pytest.mark.slow
def test_segments_add_up_to_the_whole(trained_home):
    whole = lab.experiment("neighborhoods").tables["scores"].query("metric == 'MRR' and k == 10 and model == 'moe'")
    segments = lab.experiment("neighborhood-segments").tables["scores"].query("model == 'moe' and items > 0")
    for kind in ("edit", "by moe"):
        rows = segments[segments["segment"].str.contains(kind)]
        assert rows["items"].sum() == whole["items"].item()
        assert np.average(rows["value"], weights=rows["items"]) == pytest.approx(whole["value"].item())


@pytest.mark.slow
def test_correctly_spelled_words_are_untouched_by_the_retrofit_and_the_corrector(trained_home):
    clean = lab.experiment("misspelled-similarity").tables["scores"].query("r == 0").set_index("model")["difference"]
    assert (clean[["retrofit", "edit distance"]] == 0).all() and (clean["moe"] != 0).all()


def test_the_corrector_prefers_fewer_edits_then_the_more_frequent_word():
    vectors = with_spellcheck(Vectors(["the", "then", "than"], np.eye(3), [9, 2, 5]))
    assert vectors.lookup(["teh", "thin", "tehn"]).argmax(axis=1).tolist() == [0, 2, 1]


def test_the_sets_that_choose_settings_are_not_the_reported_ones():
    assert all(not set(p.chapter3.development) & set(p.chapter3.test) for p in PRESETS.values())
    assert PRESETS["full"].chapter4.fit.endswith("-without-toefl")


@pytest.mark.slow
def test_any_encoder_takes_the_same_neighborhood_test(demo_run, monkeypatch):
    monkeypatch.setattr(transformer_experiment, "encode_vocabulary", lambda *_: lab.load(demo_run("moe")))
    scores = lab.experiment("transformer", encoder="lab/tiny-moe").tables["scores"].set_index("model")["value"]
    assert scores["transformer"].tolist() == scores["moe"].tolist()
    assert (scores["distilled"] == 0).all() and scores["distilled, retrofitted"].min() > 0.5


@pytest.mark.slow
def test_a_missing_encoder_is_named(trained_home, cli):
    code, _, err = cli("experiment", "transformer")
    assert code == 2 and "hub cannot be reached" in err


@pytest.mark.slow
def test_a_chapter_goes_on_without_the_hub(trained_home, cli, monkeypatch):
    monkeypatch.setattr(registry, "groups", lambda: {"chapter4": ["transformer", "offsets"]})
    code, out, err = cli("experiment", "chapter4", "--json")
    assert code == 0 and "Skipped transformer" in err and list(json.loads(out)) == ["offsets"]


@pytest.mark.parametrize("wrong", [{"name": ["offsets"]}, {"preset": ["tiny"]}, {"out": 3}, {"text": ["a", "b"]}])
def test_a_wrong_kind_of_argument_is_refused(wrong):
    with pytest.raises(lab.LabError):
        lab.experiment(**{"name": "sentence"} | wrong)


def test_out_never_writes_into_somebody_elses_folder(cli):
    Path("mine/offsets").mkdir(parents=True)
    pd.DataFrame({"a": [1]}).to_csv("mine/offsets/offsets.csv")
    assert cli("experiment", "offsets", "--out", "mine")[0] == 2
    assert cli("experiment", "offsets", "--out", "new", "--html")[0] == 0
    assert {path.name for path in Path("new/offsets").iterdir()} == {"about.json", "offsets.csv", "offsets.html"}
