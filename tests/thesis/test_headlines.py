import numpy as np
import pandas as pd
import pytest
from driving import charts, open_page

import lab
from lab.ctr.explaining.preferences import prefer
from lab.ctr.logs.upworthy import read_counts, read_winners
from lab.ctr.models.registry import CLICK_MODELS, load
from lab.storage.runs import open_run
from lab.thesis.additions import headlines as experiment
from lab.thesis.training import headline_models

PLAIN = "City council approves a plan"
TEASING = "She did this one thing, and you will not believe what happened"


def write_archive(folder):
    """The archive's three files in small. The headline that says `wow` gets twice the clicks."""
    rng = np.random.default_rng(0)

    def pairs(name, count):
        winners, losers = ([f"{word} {name} {i}" for i in range(count)] for word in ("wow", "meh"))
        first_wins = rng.random(count) < 0.5
        columns = {"clickability_test_id": [f"{name}{i}" for i in range(count)], "eyecatcher_id": "image"}
        texts = {"headline_1": np.where(first_wins, winners, losers)}
        texts["headline_2"] = np.where(first_wins, losers, winners)
        return pd.DataFrame(columns | texts | {"higher_CTR": np.where(first_wins, 1.0, 2.0)})

    pairs("old", 200).to_csv(folder / "winner-confirmatory.csv", index=False)
    exploratory = pairs("new", 30)
    exploratory.loc[0, "headline_1"] = "WOW, old 7!"
    exploratory.to_csv(folder / "winner-exploratory.csv", index=False)
    rows = [
        (f"new{i}", "image", f"{word} new {i}", 5000, rng.binomial(5000, rate), 201430)
        for i in range(30)
        for word, rate in (("wow", 0.04), ("meh", 0.02))
    ]
    rows += [
        ("new0", "image", "wow  new 0", 1000, 40, 201430),  # the same headline again
        ("new0", "another image", "alone", 1000, 9, 201430),
        *(("doubted", "image", title, 1000, 9, 201340) for title in ("one", "two")),
    ]
    columns = ["clickability_test_id", "eyecatcher_id", "headline", "impressions", "clicks", "test_week"]
    pd.DataFrame(rows, columns=columns).to_parquet(folder / "upworthy_clean.parquet")


@pytest.fixture
def archive(tmp_path, monkeypatch):
    write_archive(tmp_path)
    monkeypatch.setattr(headline_models, "_file", lambda pattern: next(tmp_path.glob(pattern)))
    return tmp_path


def test_a_test_is_the_headlines_that_share_an_image_in_a_reliable_week(archive):
    log = read_counts(archive / "upworthy_clean.parquet")
    assert (len(log), log["test"].nunique()) == (60, 30)
    assert log.set_index("title").loc["wow new 0", "impressions"] == 6000


def test_the_winner_of_a_pair_has_its_click_and_a_seen_headline_drops_its_pair(archive):
    pairs = read_winners(archive / "winner-confirmatory.csv")
    assert (pairs["title"].str.startswith("wow") == (pairs["clicks"] == 1)).all()
    assert headline_models.headlines().clear["test"].nunique() == 29


def test_the_size_of_a_tests_differences_is_never_fitted_on_that_test(archive):
    tests = headline_models.headlines().counts
    scores = np.where(tests["title"].str.startswith("wow"), 0.9, 0.1)
    rates = experiment.as_rates(scores, tests)
    assert rates.max() / rates.min() == pytest.approx(2, abs=0.15)
    upset = experiment.as_rates(scores, tests.assign(clicks=tests["clicks"].mask(tests.index == 0, 2000)))
    assert upset[0] / upset[1] == pytest.approx(rates[0] / rates[1], rel=0.01) and not np.allclose(upset, rates)


@pytest.mark.slow
def test_the_experiment_finds_the_planted_word(archive, trained_home, monkeypatch):
    monkeypatch.setattr(experiment, "SIZES", (4, 16))
    for matcher in ("deep-char", "deep-word"):
        monkeypatch.setitem(headline_models.OPTIONS, matcher, {"filters": 4, "epochs": 1, "ad_length": 8})
    monkeypatch.setattr(headline_models, "_checksums", lambda: "a small archive")
    outcome = lab.experiment("ctr-headlines")
    scores = outcome.tables["scores"].set_index(["model", "metric"])["value"]
    assert scores[headline_models.WORDS, "clear pairs"] == scores[headline_models.CHARACTERS, "all pairs"] == 1
    assert scores["no-text", "clear pairs"] == 0.5
    assert scores[headline_models.WORDS, "clicks gained"] == pytest.approx(1 / 3, abs=0.03)
    assert scores[headline_models.WORDS, "lift realized"] == pytest.approx(1, abs=0.1)
    assert outcome.tables["learning"]["training_pairs"].unique().tolist() == [44, 175]
    assert set(outcome.figures) == {"accuracy", "cost", "calibration", "learning"}


def test_the_model_that_comes_with_the_lab_is_current_and_predicts_real_rates():
    run = open_run(headline_models.shipped_model())
    assert run.recipe.method_version == CLICK_MODELS["encoder"].version, "run tools/make_headline_model.py"
    assert run.recipe.key == headline_models.calibrated_job(headline_models.NGRAMS).recipe.key
    plain, teasing = lab.predict_ctr(run.path, pd.DataFrame({"title": [PLAIN, TEASING]}))["predicted_ctr"]
    assert 0.003 < plain < teasing < 0.03

    preference = prefer(load(run), PLAIN, TEASING)
    assert (preference.winner, preference.lead) == (1, pytest.approx(teasing / plain - 1))
    shorter = lab.predict_ctr(run.path, pd.DataFrame({"title": ["council approves a plan"]}))["predicted_ctr"].item()
    assert preference.words[0]["lift"][0] == pytest.approx(plain / shorter - 1)


def verdict(**address):
    app = open_page("clicks", view="Real data", **address)
    assert "Upworthy" in charts(app)[0]["layout"]["title"]["text"]
    return next(text.value for text in app.markdown if "Which headline" in text.value)


@pytest.mark.parametrize(
    ("a", "b", "said"),
    [
        (PLAIN, TEASING, "prefers **B**"),
        (TEASING, "<b>plan</b>", "prefers **A**"),
        (PLAIN, PLAIN, "too close"),
        (PLAIN, " ?! ", "needs a word"),
    ],
)
def test_an_empty_lab_judges_two_typed_headlines(a, b, said):
    assert said in verdict(a=a, b=b)


def test_a_model_of_the_users_own_tests_can_judge_them(archive):
    log = read_counts(archive / "upworthy_clean.parquet")[["test", "title", "clicks", "impressions"]]
    lab.train_ctr("encoder", log, features="words")
    assert "prefers **B**" in verdict(judge="log-encoder", a="meh new", b="wow new")
