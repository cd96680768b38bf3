import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import lab
from lab.ctr.logs.click_table import CONTEXT, open_table
from lab.ctr.models.blends import blend, fit_stack
from lab.ctr.models.production import PRIOR, past_rates
from lab.ctr.models.search2vec import TextMatch
from lab.ctr.models.search2vec.sessions import session_pairs
from lab.matching import logistic
from lab.matching.trees import Trees, boost

RNG = np.random.default_rng(0)
X = RNG.normal(size=(3000, 3))
SHOWN = RNG.integers(1, 6, 3000)
CLICKS = RNG.binomial(SHOWN, 1 / (1 + np.exp(-X[:, 0] * X[:, 1] - X[:, 2])))


def test_trees_as_arrays_predict_as_scikit_learns_do():
    fitted = boost((X[:2000], CLICKS[:2000], SHOWN[:2000]), (X[2000:], CLICKS[2000:], SHOWN[2000:]), seed=1)
    trees, history = Trees.of(fitted)
    theirs = list(fitted.staged_predict_proba(X))[history["validation_loss"].idxmin()]
    assert 5 < len(trees.roots) < len(history)
    np.testing.assert_allclose(trees.predict(X), theirs[:, 1], atol=1e-12)


def test_regression_on_counts_equals_that_on_single_impressions():
    single = np.concatenate([np.arange(n) < k for k, n in zip(CLICKS, SHOWN, strict=True)])
    theirs = LogisticRegression(tol=1e-8).fit(X.repeat(SHOWN, axis=0), single)
    np.testing.assert_allclose(logistic.fit((X, CLICKS, SHOWN)), [*theirs.coef_[0], *theirs.intercept_], atol=1e-3)


def test_a_blend_is_the_average_and_a_stack_finds_the_model_that_knows():
    knowing, guessing = RNG.uniform(0.05, 0.95, (2, 3000))
    assert blend([np.array([0.1]), np.array([0.4])]) == pytest.approx([0.25])
    assert fit_stack([knowing, guessing], RNG.binomial(SHOWN, knowing), SHOWN) == pytest.approx([1, 0, 0], abs=0.08)


def test_past_rates_come_from_strictly_earlier_times():
    rows = [("a", 1, 6, 10), ("b", 1, 0, 10), ("a", 2, 1, 10), ("a", 3, 9, 10)]
    table = pd.DataFrame(rows, columns=["query", "time", "clicks", "impressions"]).assign(title="ad")
    log, rates = past_rates(open_table(table).log("time"), "time", seed=1)
    assert log["query"].tolist() == ["a", "b", "a", "a"]
    expected = [(0, 0), (0, 0), (6, 10 * 6 / 20), (7, 20 * 7 / 30)]  # the query's past clicks, and the average query's
    assert rates[:, 0] == pytest.approx([(k + PRIOR) / (e + PRIOR) for k, e in expected])


def test_without_dates_a_row_never_sees_its_own_query(simulated_log):
    log = open_table(simulated_log).log("position")
    assert (past_rates(log, "query", seed=1)[1][:, :2] == [1, 0]).all()
    thinned, _ = past_rates(log, "counts", seed=1)
    assert thinned[["clicks", "impressions"]].sum().equals(log[["clicks", "impressions"]].sum().astype(int))


def test_sessions_give_dwell_weighted_pairs_and_skipped_ads():
    rows = [(1, 1, 0, 0), (1, 2, 1, 60), (1, 3, 0, 0), (2, 1, 1, 420)]  # log(1 + minutes) is as 1 to 3
    table = pd.DataFrame(rows, columns=["time", "position", "click", "dwell"]).assign(query="", title="", session="s")
    log, query, ad = open_table(table).log(*CONTEXT), np.array([0, 0, 0, 1]), np.array([10, 11, 12, 13])
    together, skips = session_pairs(log, query, ad)  # the sentence is 0, 11, 1, 13
    assert skips.to_numpy().tolist() == [[0, 10, 1]]
    expected = {(0, 11): 0.5, (11, 1): 0.5, (1, 13): 1.5, (0, 1): 2 / 3, (11, 13): 0.75 * 2 / 3, (0, 13): 1.5 / 3}
    assert together.set_index(["first", "second"])["weight"].to_dict() == pytest.approx(expected)
    alone, skips = session_pairs(log.drop(columns=["session", "dwell"]), query, ad)
    assert alone.to_numpy().tolist() == [[0, 11, 1], [1, 13, 1]] and skips.empty


def test_a_new_text_borrows_from_those_that_match_it():
    lent = TextMatch(["red guitar", "bread knife", "axe"]).neighbors(["axe", "gitar", "日本"]).toarray()
    assert (lent > 0).tolist() == [[False, False, True], [True, False, False], [False] * 3] and lent[0, 2] == 1


def test_the_baseline_without_text_learns_each_campaigns_rate_and_no_words():
    log = pd.DataFrame({"query": [f"q{i}" for i in range(80)], "title": "ad", "Campaign": ["a", "b"] * 40})
    run = lab.train_ctr("no-text", log.assign(clicks=[300, 50] * 40, impressions=1000), "run")
    predicted = lab.predict_ctr(run, log[:3].assign(Campaign=["a", "b", "new"]))["predicted_ctr"]
    assert predicted[:2].tolist() == pytest.approx([0.3, 0.05], abs=0.002) and 0.05 < predicted[2] < 0.3
