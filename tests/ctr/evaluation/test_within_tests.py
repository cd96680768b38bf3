"""Randomized tests, from the scores' arithmetic to a user's file."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.stats import chi2_contingency
from sklearn.metrics import roc_auc_score

import lab
from lab.ctr.evaluation.within_tests import WithinTests
from lab.ctr.logs.splits import query_folds
from lab.ctr.logs.trials import levelled
from lab.metrics.contests import contest_loss
from lab.storage.runs import open_run

NGRAMS = "characters,words,length"


def ad_tests(tests=150, seed=0):
    """Within a test, `free` gains half the clicks. But it is mostly tried on the audiences that click least."""
    rng = np.random.default_rng(seed)
    rows = []
    for test in range(tests):
        is_cold = test % 2
        offers = ["free", "free", "new"] if is_cold else ["free", "new", "new"]
        for version, offer in enumerate(offers):
            rate = (0.005 if is_cold else 0.1) * (1.5 if offer == "free" else 1)
            title = f"{offer} {'x' * rng.integers(1, 5)} item{seed}n{test}v{version}"
            rows.append((f"t{test}", title, 8000, rng.binomial(8000, rate), rate))
    return pd.DataFrame(rows, columns=["test", "title", "impressions", "clicks", "rate"])


def values(log, scores):
    return WithinTests({"model": np.asarray(scores, dtype=float)}, log).summary().set_index("metric")


def test_the_scores_of_a_small_log_worked_out_on_paper():
    log = pd.DataFrame({"test": list("aaabb"), "title": list("vwxyz"), "clicks": [10, 20, 60, 30, 10]})
    found = values(log.assign(impressions=100), [0.1, 0.3, 0.2, 0.2, 0.2])
    assert found.loc["all pairs", ["value", "pairs", "tests"]].tolist() == [2.5 / 4, 4, 2]  # the tie is half right
    assert found.loc["clicks gained", "value"] == pytest.approx((60 + 40) / (90 + 40) - 1)


def test_pairs_are_significant_when_scipys_test_says_so():
    log = ad_tests(30)
    expected = {"clear pairs": [], "significant pairs": []}
    for _, rows in log.groupby("test"):
        for a, b in itertools.combinations(rows.itertuples(), 2):
            table = [[row.clicks, row.impressions - row.clicks] for row in (a, b)]
            p = chi2_contingency(table, correction=False).pvalue
            right = (1 + np.sign((a.rate - b.rate) * (a.clicks - b.clicks))) / 2
            expected["clear pairs"] += [right] * int(p < 0.0005)
            expected["significant pairs"] += [right] * int(p < 0.05)
    found = values(log, log["rate"])
    for kind, rights in expected.items():
        assert found.loc[kind, ["value", "pairs"]].tolist() == pytest.approx([np.mean(rights), len(rights)])


def test_the_true_rates_realize_their_lift_and_exaggerated_ones_do_not():
    log = ad_tests()
    true, exaggerated = (values(log, rates).loc["lift realized"] for rates in (log["rate"], log["rate"] ** 2))
    assert true["low"] < 1 < true["high"] and exaggerated["value"] == pytest.approx(0.52, abs=0.03)


def test_auc_compares_only_the_rows_of_one_test():
    log = ad_tests(6).assign(score=np.random.default_rng(1).random(18))
    won = pairs = 0
    for _, rows in log.groupby("test"):
        clicks, others = rows["clicks"], rows["impressions"] - rows["clicks"]
        auc = roc_auc_score([1] * 3 + [0] * 3, [*rows["score"]] * 2, sample_weight=[*clicks, *others])
        won += auc * clicks.sum() * others.sum()
        pairs += clicks.sum() * others.sum()
    assert lab.evaluate_ctr(log, "score").summary["auc"].item() == pytest.approx(won / pairs)


@pytest.mark.slow
def test_intervals_resample_tests_so_cutting_a_version_into_days_changes_nothing():
    log = ad_tests(40).assign(score=np.random.default_rng(1).random(120))
    first = log.assign(impressions=3000, clicks=log["clicks"] // 3)
    second = log.assign(impressions=5000, clicks=log["clicks"] - first["clicks"])
    whole, by_day = (lab.evaluate_ctr(table, "score").tests for table in (log, pd.concat([second, first])))
    pd.testing.assert_frame_equal(whole, by_day)

    accuracy = whole.set_index("metric").loc["all pairs"]
    of_each = [values(rows, rows["score"]).loc["all pairs", "value"] for _, rows in log.groupby("test")]
    assert accuracy["high"] - accuracy["low"] == pytest.approx(2 * 1.96 * np.std(of_each) / 40**0.5, rel=0.15)


@given(st.integers(0, 10**6))
def test_the_loss_ignores_each_tests_level_and_has_its_gradient(seed):
    rng = np.random.default_rng(seed)
    contest = np.repeat(np.arange(3), 3)
    z, clicks, impressions = rng.normal(size=9), rng.integers(0, 5, 9), rng.integers(5, 50, 9)
    value, gradient = contest_loss(z, clicks, impressions, contest)
    shifted, _ = contest_loss(z + 900 * rng.normal(size=3)[contest], clicks, impressions, contest)
    assert shifted == pytest.approx(value)
    numeric = approx_fprime(z, lambda z: contest_loss(z, clicks, impressions, contest)[0])
    assert gradient == pytest.approx(numeric, abs=1e-4)


def test_levelling_makes_the_tests_alike_and_keeps_their_odds_ratios():
    log = ad_tests(4).assign(query="", description="", url="")
    level = levelled(log)
    totals = level.groupby(log["test"])[["clicks", "impressions"]].sum()
    assert np.ptp(totals["clicks"] / totals["impressions"]) < 1e-12
    before, after = (rows["clicks"] / (rows["impressions"] - rows["clicks"]) for rows in (log, level))
    assert (after / before).groupby(log["test"]).std().max() < 1e-9


@pytest.mark.parametrize(("name", "options"), [("encoder", {"features": NGRAMS}), ("felr", {})])
def test_a_model_learns_the_effect_within_tests_that_the_whole_log_reverses(name, options):
    log = ad_tests().assign(query="shoes", time=np.arange(450) // 3)
    log["title"] = log["title"].str.partition(" item")[0]  # or a model could tell a test by its items
    typed = pd.DataFrame({"query": "shoes", "title": ["free xx", "new xx"]})
    within, across = (lab.train_ctr(name, log, columns=columns, **options) for columns in (None, {"test": None}))
    free, new = lab.predict_ctr(within, typed)["predicted_ctr"]
    assert free / new == pytest.approx(1.5, abs=0.15)
    free, new = lab.predict_ctr(across, typed)["predicted_ctr"]
    assert free < new
    assert open_run(within).facts["held_out_by"] == "test"


def test_a_split_keeps_whole_tests_and_holds_out_those_that_began_last():
    log = ad_tests(20)
    began = log["test"].str[1:].astype(int)
    log = pd.concat([log.assign(time=began), log.assign(time=began + 10)])
    earlier, later = lab.split_ctr(log)
    assert set(later["test"]) == {"t16", "t17", "t18", "t19"} and len(earlier) + len(later) == len(log)
    assert not set(later["test"]) & set(earlier["test"])


def test_tests_that_share_a_headline_stay_together_unless_all_share_one():
    log = ad_tests(40).assign(query="")
    log.loc[3::6, "title"] = log["title"][::6].str.upper().to_numpy() + "!"
    folds = pd.Series(query_folds(log, 5))
    assert folds.groupby(log.index // 6).nunique().max() == 1 and folds.nunique() == 5
    log.loc[::3, "title"] = "the control"
    assert len(set(query_folds(log, 5))) == 5


def test_an_export_of_tests_goes_through_compare_and_the_report(cli, tiny_encoder, monkeypatch, tmp_path):
    monkeypatch.setenv("LAB_ENCODER", str(tiny_encoder))
    export = ad_tests(40).drop(columns="rate").set_axis(["Experiment", "Headline", "Impr.", "Clicks"], axis=1)
    export.to_csv("ads.csv", sep=";", index=False, encoding="utf-16")
    command = ["ctr", "compare", "ads.csv", "--column", "test=Experiment", "--model", "encoder"]
    code, out, _ = cli(*command)
    assert code == 0 and "Within tests" in out and "folds of whole tests" in out
    scores = pd.DataFrame(json.loads(cli(*command, "--json")[1])["tests"]).set_index(["metric", "model"])
    assert scores.loc[("clear pairs", "encoder"), "value"] == 1
    assert scores.loc[("all pairs", "no-text"), "value"] == 0.5
    assert scores.loc[("clicks gained", "encoder"), "verdict"] == "higher"
    assert cli("report", "--run", "ads-comparison", "--no-scorecard", "--out", "report.html")[0] == 0
    assert "clicks gained" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda log: log.assign(test=log["title"]), "no test with two different texts"),
        (lambda log: log.assign(test="spring"), "1 of the 10 tests"),
        (lambda log: log.assign(test=log["test"].mask(log.index == 4, "")), "names no test"),
    ],
)
def test_a_column_that_names_no_usable_tests_is_refused_with_a_way_out(change, message):
    with pytest.raises(lab.LabError, match=f"{message}.*--column test="):
        lab.compare_ctr(change(ad_tests(20)), models="production")


def test_a_column_of_flags_is_not_taken_for_tests():
    log = ad_tests(10).assign(test=["yes", "no"] * 15)
    assert lab.evaluate_ctr(log, "rate").tests.empty


def test_sharding_says_that_it_drops_the_tests():
    ad_tests(10).to_csv("ads.csv", index=False)
    with pytest.warns(lab.LabWarning, match="do not keep the column"):
        lab.shard_ctr("ads.csv", "shards")
