"""A log with only queries, or only ads."""

import numpy as np
import pandas as pd
import pytest

import lab


@pytest.fixture(params=[("query", "query", "ads"), ("title", "ad", "queries")], ids=["queries", "ads"])
def case(request):
    """The log, its column of text, what that holds, and what the log lacks. Position 1 has thrice the click rate."""
    side, item, lacking = request.param
    position = np.tile([1, 2], 40)
    texts = [f"tent {i // 2}" for i in range(80)]
    clicks = np.where(position == 1, 3000, 1000)
    return (
        pd.DataFrame({side: texts, "position": position, "clicks": clicks, "impressions": 10_000}),
        side,
        item,
        lacking,
    )


@pytest.mark.parametrize("name", ["no-text", "production"])
def test_it_is_split_learned_predicted_and_scored(case, name):
    log, side, item, _ = case
    with pytest.warns(lab.LabWarning, match="no forecast"):
        earlier, later = lab.split_ctr(log)
    assert len(later) == 16 and not set(earlier[side]) & set(later[side])
    predicted = lab.predict_ctr(lab.train_ctr(name, earlier), later)
    assert predicted["predicted_ctr"].sum() == pytest.approx(16 * 0.2, rel=0.05)
    assert set(lab.evaluate_ctr(predicted, earlier=earlier).curves["by"]) == {item}


def test_intervals_resample_its_texts(case):
    log, side, _, _ = case
    log = log.assign(predicted_ctr=np.random.default_rng(0).random(len(log)))
    summary = lab.evaluate_ctr(log).summary
    assert summary["low"][0] < summary["high"][0]
    pd.testing.assert_frame_equal(summary, lab.evaluate_ctr(log.rename(columns={side: "query"})).summary)


def test_a_model_that_needs_both_sides_says_so(case):
    log, _, _, lacking = case
    with pytest.raises(lab.LabError, match=f"FELR needs {lacking}"):
        lab.train_ctr("felr", log)
    results = lab.compare_ctr(log)
    assert results.summary["model"].tolist() == ["no-text", "production"]
    assert any(note.startswith("Skipped FELR") and f"no {lacking}" in note for note in results.notes)


def test_a_model_that_learned_from_both_sides_asks_for_them(case):
    log, side, _, lacking = case
    both = log.assign(query=log[side], title=log[side])
    with pytest.raises(lab.LabError, match=f"This model needs {lacking}"):
        lab.predict_ctr(lab.train_ctr("production", both), log)
    assert len(lab.predict_ctr(lab.train_ctr("no-text", both), log)) == len(log)


def test_it_is_sharded_and_scored(case):
    log, _, item, lacking = case
    log.to_csv("log.csv", index=False)
    with pytest.warns(lab.LabWarning, match="no forecast"):
        assert lab.shard_ctr("log.csv", "shards")["impressions"].tolist() == [560_000, 80_000, 160_000]
    results = lab.score_ctr("shards", lab.train_ctr("no-text", log))
    assert results.summary["auc"][0] == pytest.approx(0.65625)  # (3·9 + (3·7 + 1·9) / 2) / (4·16)
    assert set(results.curves["by"]) == {item}
    with pytest.raises(lab.LabError, match=f"needs {lacking}"):
        lab.train_ctr("deep-char", "shards")
