import numpy as np
import pytest

from lab.ctr.market.ab_test import compare_arms
from lab.ctr.market.auction import MODEL, NEW_AD, RESERVE, TEXT_MATCH, Trial, auction
from lab.ctr.market.simulator import Marketplace


def test_a_click_costs_the_least_bid_that_keeps_the_place():
    order, prices = auction(np.array([[1.0, 4.0, 2.0, 9.0, 9.0]]), np.array([[0.5, 0.1, 0.1, 1e-4, 0]]))
    assert order.tolist() == [[0, 1, 2, 3]]
    np.testing.assert_allclose(prices[0], [0.4 / 0.5, 0.2 / 0.1, RESERVE / 0.1, np.nan])


@pytest.fixture(scope="module")
def trial():
    def shares_the_name(rows):
        return np.where([t.split(" - ")[0] in q for q, t in zip(rows["query"], rows["title"], strict=True)], 0.4, 0.04)

    return Trial(Marketplace(1), shares_the_name, searches=4000)


def test_an_a_a_test_shows_no_effect_beyond_chance(trial):
    tests = [compare_arms(trial.run(None, None, seed=seed)) for seed in range(12)]
    assert np.mean([test["verdict"] == "no detectable difference" for test in tests]) > 0.88
    assert np.abs(np.mean([test["change"] for test in tests], axis=0)).max() < 6


def test_good_new_pairs_bring_the_treated_advertisers_clicks(trial):
    searches = trial.run(MODEL, None, seed=1)
    changes = compare_arms(searches).set_index(["scope", "metric"])
    assert changes.loc[("treated advertisers", "clicks a search"), "verdict"] == "higher"
    control = searches.query("scope == 'marketplace' and not treatment")
    assert changes.loc[("marketplace", "cost per click"), "control"] == pytest.approx(
        control["revenue"].sum() / control["clicks"].sum()
    )


def test_the_text_match_proposes_as_many_pairs_and_chooses_them_without_the_model():
    def trial_with(predict):
        return Trial(Marketplace(1), predict, searches=500)

    short_titles = trial_with(lambda rows: np.where(rows["title"].str.len() < 30, 0.4, 0.04))
    long_titles = trial_with(lambda rows: np.where(rows["title"].str.len() > 30, 0.4, 0.04))
    proposals = (short_titles.quality > 0).sum(axis=0)  # [candidates]
    assert 0 < proposals[NEW_AD[MODEL]] == proposals[NEW_AD[TEXT_MATCH]] < 500
    is_same_ad = (short_titles.attraction == long_titles.attraction).all(axis=0)  # [candidates]
    assert is_same_ad[NEW_AD[TEXT_MATCH]] and not is_same_ad[NEW_AD[MODEL]]
