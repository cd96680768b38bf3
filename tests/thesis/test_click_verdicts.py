"""Chapter 5 on predictions written by hand, so that each claim's number can be worked out on paper."""

import hashlib
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import lab
from lab.ctr.models.registry import BLENDS
from lab.embeddings.sources import VectorSource
from lab.readers import datasets
from lab.storage.building import Job
from lab.storage.runs import RESULT, Contents, Recipe
from lab.thesis.additions import home_depot
from lab.thesis.chapter5 import blend_gains, lineup, marketplace, model_scores, relevance
from lab.thesis.presets import PRESETS
from lab.thesis.training import click_models as clicks

PRESET = PRESETS["tiny"]
LOAD = "lab.ctr.models.registry.load"
# The first and the third row are clicked. AUC is the share of the four (click, other) pairs that are in order.
LATER = pd.DataFrame(
    {
        "query": ["seen", "seen", "rare", "rare"],
        "title": list("abcd"),
        "description": "",
        "url": "",
        "position": [1, 2, 1, 2],
        "clicks": [1, 0, 1, 0],
        "impressions": 1,
    }
)
RATES = {
    "search2vec": [0.1, 0.4, 0.2, 0.3],  # 0
    "felr": [0.3, 0.4, 0.1, 0.2],  # 1/4
    "deep-word": [0.5, 0.4, 0.1, 0.2],  # 2/4
    "production": [0.6, 0.2, 0.1, 0.3],  # 2/4
    "deep-word-pos": [0.3, 0.4, 0.8, 0.2],  # 3/4
    "soft-match": [0.9, 0.1, 0.8, 0.2],  # 1
    "deep-char": [0.9, 0.1, 0.8, 0.2],  # 1
    "deep-char-pos": [0.5, 0.5, 0.5, 0.5],  # ties count half
}


def named_job(preset, name="log", seed=1):
    return Job(Recipe(name, RESULT, f"written-{name}", 1, {}, {}), lambda: Contents(facts={"parameters": 1}))


@pytest.fixture
def placed_vectors(monkeypatch):
    """No model here reads its starting vectors, so none are trained."""
    vocabulary = pd.DataFrame({"word": ["oak", "saw"], "count": 1})
    contents = Contents({"vectors": np.eye(2, dtype=np.float32)}, {"vocabulary": vocabulary})
    job = Job(Recipe("placed", "vectors", "placed", 1, {}, {}), lambda: contents)
    monkeypatch.setattr(clicks, "vectors_job", lambda *_: job)
    monkeypatch.setattr(clicks, "everyday_source", lambda _: VectorSource.of_job("placed", job))


@pytest.fixture
def written_rates(monkeypatch):
    earlier = pd.concat([LATER[:2].assign(time=day) for day in range(16)], ignore_index=True)
    periods = clicks.Periods(earlier, LATER, np.array([0.9, 0.1, 0.9, 0.1]))
    monkeypatch.setattr(clicks, "log_job", named_job)
    for module in (clicks, lineup, model_scores, blend_gains):
        monkeypatch.setattr(module, "periods", lambda _: periods)
    for module in (clicks, lineup, model_scores):
        monkeypatch.setattr(module, "model_job", named_job)
    for module in (clicks, lineup):  # the validation period has as many rows as the test
        monkeypatch.setattr(module, "predictions", lambda _, run, period="test": np.array(RATES[run.recipe.name]))


def test_each_model_is_set_against_the_baseline_that_its_claim_names(written_rates, deciding_row):
    found = model_scores.find(PRESET)
    tables = found.tables
    assert found.notes[-1].startswith("Skipped Encoder") and "soft-match" in set(tables["scores"]["model"])
    differences = {
        claim.text: [deciding_row(model_scores.EXPERIMENT, tables, number, piece)["difference"] for piece in (0, 1)]
        for number, claim in enumerate(model_scores.EXPERIMENT.claims)
        if not claim.ours
    }
    assert differences == {
        "DeepCharMatch beats FELR": [3 / 4, 1],  # over all rows, and for the rare query
        "DeepWordMatch beats FELR": [1 / 4, 0],
        "The matchers beat Search2Vec": [1, 2 / 4],  # with characters, and with words
        "With enough clicks, characters beat words": [2 / 4, -1 / 4],  # without the position, and with it
        "Seeing the position helps": [-2 / 4, 1 / 4],
    }


def test_a_blend_is_the_average_and_the_tail_is_the_unseen_query(written_rates, deciding_row):
    # DWPP predicts 0.45, 0.3, 0.45 and 0.25. Production has the rare query's two ads in the wrong order.
    tables = blend_gains.find(PRESET).tables
    dwpp = list(BLENDS).index("dwpp")
    overall = deciding_row(blend_gains.EXPERIMENT, tables, 0, piece=dwpp)
    assert overall[["auc", "difference", "gain"]].tolist() == pytest.approx([1, 1 / 2, 100])
    tail = deciding_row(blend_gains.EXPERIMENT, tables, 1, piece=dwpp)
    assert tail[["auc", "difference", "impressions"]].tolist() == pytest.approx([1, 1, 2])
    # Of 2 clicks, DWPP predicts 1.45 and Production 1.2: the error falls from 0.4 to 0.275.
    calibration = tables["calibration"].set_index("model").loc["dwpp"]
    assert calibration[["calibration", "error_reduction", "gain"]].tolist() == pytest.approx([0.725, 0.125, 31.25])


def test_the_ab_test_compares_clicks_a_search_in_arms_of_unequal_size(monkeypatch, deciding_row):
    def run(treatment_by, control_by, seed):
        clicks_in_two_searches = {None: [1, 0], "text match": [2, 1], "model": [3, 3]}
        clicks = 2 * clicks_in_two_searches[control_by] + clicks_in_two_searches[treatment_by]
        arms = {"treatment": [False] * 4 + [True] * 2, "clicks": clicks}
        return pd.DataFrame(arms).assign(scope="treated advertisers", query=list("abcdab"), impressions=4, revenue=1)

    monkeypatch.setattr(marketplace, "model_job", named_job)
    monkeypatch.setattr(marketplace, "market_after", lambda _: None)
    monkeypatch.setattr(LOAD, lambda _: SimpleNamespace(predict=None))
    monkeypatch.setattr("lab.ctr.market.auction.Trial", lambda *_: SimpleNamespace(run=run))
    tables = marketplace.find(PRESET).tables
    row = deciding_row(marketplace.EXPERIMENT, tables)
    assert row[["control", "treatment", "difference"]].tolist() == pytest.approx([2 / 4, 6 / 2, 500])
    row = deciding_row(marketplace.EXPERIMENT, tables, claim=1)
    assert row[["control", "treatment", "difference"]].tolist() == pytest.approx([6 / 4, 6 / 2, 100])
    assert tables["changes"].query("test == 'A/A' and metric == 'clicks a search'")["change"].item() == 0


def test_only_one_relevance_model_sees_the_click_rate(monkeypatch, deciding_row):
    # A query's two rows have the same text, so text alone ties them. The click rate tells them apart.
    rows = [(f"oak {number}", "Oak shelf", "", "", relevant, 1) for number in range(300) for relevant in (0, 1)]
    judged = pd.DataFrame(rows, columns=["query", "title", "description", "url", "clicks", "impressions"])
    monkeypatch.setattr(relevance, "judged_pairs", lambda _: judged)
    monkeypatch.setattr(relevance, "model_job", named_job)
    monkeypatch.setattr(relevance, "SHUFFLES", 1)
    monkeypatch.setattr(LOAD, lambda _: SimpleNamespace(predict=lambda log: 0.1 + log["clicks"].to_numpy() / 2))
    tables = relevance.find(PRESET).tables
    row = deciding_row(relevance.EXPERIMENT, tables)
    assert row[["auc", "difference", "pairs"]].tolist() == pytest.approx([1, 1 / 2, 200])
    assert tables["importance"]["feature"][0] == relevance.FEATURE


@pytest.fixture
def bring(monkeypatch):
    """Save a made-up file where the user would, and make it the catalog's."""

    def save(path, content):
        file = datasets.File(path, len(content), hashlib.sha256(content).hexdigest(), url="")
        file.local.parent.mkdir(parents=True)
        file.local.write_bytes(content)
        monkeypatch.setattr(datasets, "files", lambda *_: [file])

    return save


def by_title(rates, trained_on):
    """A model that gives each title its rate, and must never be asked about a query that it learned from."""

    def predict(log):
        assert not set(log["query"]) & set(trained_on)
        return log["title"].map(rates).to_numpy(dtype=float)

    return SimpleNamespace(predict=predict, lexicon=SimpleNamespace(corrected=list))


@pytest.mark.usefixtures("placed_vectors")
def test_home_depot_is_judged_at_grade_two_on_a_fifth_of_the_queries(bring, monkeypatch, deciding_row):
    grades = {"Café table": 3, "Oak table": 2, "Oak shelf": 1.67, "Saw": 1}
    rows = [(f"table {number}", title, grade) for number in range(20) for title, grade in grades.items()]
    table = pd.DataFrame(rows, columns=["search_term", "product_title", "relevance"])
    bring("home-depot/train.csv", table.to_csv().encode("latin-1"))

    def train(settings, split, *_, **__):
        return Contents(facts={"queries": split.train["query"].tolist()})

    def load(run):
        rates = [0.8, 0.2, 0.6, 0.4] if run.recipe.method == "felr" else [0.8, 0.6, 0.4, 0.2]
        return by_title(dict(zip(grades, rates, strict=True)), run.facts["queries"])

    monkeypatch.setattr(home_depot, "train_click_model", train)
    monkeypatch.setattr(LOAD, load)
    outcome = lab.experiment("ctr-home-depot")
    row = deciding_row(home_depot.EXPERIMENT, outcome.tables)
    assert row[["auc", "difference", "spearman", "pairs", "relevant"]].tolist() == pytest.approx([1, 1 / 2, 1, 16, 8])
    # FELR's ranks are off by 0, 2, 1 and 1, so ρ is 1 − 6/10.
    assert outcome.tables["scores"].set_index("model").loc["felr", "spearman"] == pytest.approx(0.4)
    assert outcome.figures["auc"].data


@pytest.mark.usefixtures("placed_vectors")
def test_trec_scores_every_result_once_by_models_that_never_saw_its_query(bring, monkeypatch):
    titles = ["Oak", "Ash", "Elm"]  # the second is always clicked
    results = "".join(f'<result rank="{n}"><title>{title}</title></result>' for n, title in enumerate(titles, 1))
    search = f"<results>{results}</results><clicked><click><rank>2</rank></click></clicked>"
    sessions = "".join(
        f'<session num="{n}"><interaction><query>tree {n}</query>{search}</interaction></session>' for n in range(40)
    )
    bring("trec-session-2013/sessions.xml", f"<sessiontrack>{sessions}</sessiontrack>".encode())

    def fit(settings, split, *_):
        rates = [0.6, 0.4, 0.2] if settings.model.name == "no-text" else [0.2, 0.6, 0.4]
        unseen = [] if split.how == "counts" else split.train["query"]  # the frequency curves share their queries
        return by_title(dict(zip(titles, rates, strict=True)), unseen), None

    monkeypatch.setattr("lab.ctr.evaluation.candidates.fit", fit)
    outcome = lab.experiment("ctr-trec")
    scores = outcome.tables["scores"].set_index("model")
    assert scores.loc["no-text", "auc"] == pytest.approx(1 / 2)
    row = scores.loc["deep-word", ["auc", "difference", "impressions", "clicks"]]
    assert row.tolist() == pytest.approx([1, 1 / 2, 120, 40])
    assert outcome.figures["auc"].data
