import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import lab
from lab.ctr.figures.score_charts import cumulative_auc


@pytest.fixture(scope="module")
def periods(simulated_log):
    return lab.split_ctr(simulated_log)


@pytest.mark.parametrize(
    ("by", "keys"),
    [("query", ["query"]), ("ad", ["title", "description", "url"]), ("pair", ["query", "title", "description", "url"])],
)
def test_cumulative_auc_equals_scikit_learns_on_the_rows_below_each_cut(periods, by, keys):
    earlier, later = periods
    counts = earlier.groupby(keys).size()
    nf = later.join((counts / counts.max()).rename("nf"), on=keys)["nf"].fillna(0)
    curve = lab.evaluate_ctr(later, "true_ctr", earlier=earlier).curves.query("by == @by")
    assert curve["cut"].iloc[0] == "unseen" and curve["cut"].iloc[-1] == "all" and len(curve) > 3
    for point in curve.itertuples():
        below = {"unseen": 1e-12, "all": 2}.get(point.cut) or float(point.cut[1:])
        rows = later[nf < below]
        assert (point.impressions, point.clicks) == (len(rows), rows["click"].sum())
        assert point.auc == pytest.approx(roc_auc_score(rows["click"], rows["true_ctr"]))


def test_a_cut_without_clicks_is_a_gap_with_its_reason():
    later = pd.DataFrame({"query": ["new", "Old", "old"], "title": "ad", "click": [0, 1, 0], "p": [0.1, 0.9, 0.2]})
    curves = lab.evaluate_ctr(later, "p", earlier=later[2:]).curves
    line, bars = cumulative_auc(curves, "query", simulated=False).data
    assert np.isnan(line.y[0]) and line.y[1] == 1
    assert list(bars.y) == [1, 3] and "no clicks" in bars.text[0]


def test_row_order_changes_nothing(periods):
    later = periods[1].assign(top=lambda rows: 1 / rows["position"])
    first, shuffled = (
        lab.evaluate_ctr(rows, ["true_ctr", "top"]).summary for rows in (later, later.sample(frac=1, random_state=0))
    )
    pd.testing.assert_frame_equal(first, shuffled)
    assert first["difference_low"][1] < first["difference"][1] < first["difference_high"][1] < 0


def test_intervals_resample_whole_queries(periods):
    once, thrice = (lab.evaluate_ctr(pd.concat([periods[1]] * n), "true_ctr").summary for n in (1, 3))
    assert once[["low", "high"]].to_numpy() == pytest.approx(thrice[["low", "high"]].to_numpy())


def test_segments_positions_and_reliability_equal_a_plain_count(periods):
    earlier, later = periods
    results = lab.evaluate_ctr(later, "true_ctr", earlier=earlier, tail=0.01, head=0.1)
    nf = (
        later["query"].map(earlier["query"].value_counts(normalize=False)).fillna(0)
        / earlier["query"].value_counts().max()
    )
    bands = pd.cut(nf, [0, 0.01, 0.1, 2], right=False)
    for table, groups in ((results.segments.query("by == 'query'"), bands), (results.positions, "position")):
        expected = [roc_auc_score(rows["click"], rows["true_ctr"]) for _, rows in later.groupby(groups)]
        assert table["auc"].tolist() == pytest.approx(expected)
    bins = later.groupby(pd.qcut(later["true_ctr"], 10))[["true_ctr", "click"]].mean()
    assert results.reliability[["predicted", "observed"]].to_numpy() == pytest.approx(bins.to_numpy(), abs=0.01)
