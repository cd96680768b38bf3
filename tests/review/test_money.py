"""The review by cost per conversion: its false findings, its power, and what its candidates would do."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lab
from lab.review import judging
from lab.review.baselines import Baseline
from lab.review.words.groups import groups_of

pytestmark = [pytest.mark.filterwarnings("ignore::lab.LabWarning"), pytest.mark.usefixtures("known_click_rate")]
WORK = {"jobs", "careers", "salary", "hiring", "vacancies", "apprenticeship"}


def holding(log, *terms):
    padded = " " + log["Search term"] + " "
    return log[np.any([padded.str.contains(f" {term} ") for term in terms], axis=0)]


@pytest.mark.slow
def test_an_account_without_real_differences_gets_almost_no_clear_finding(shop, shop_vectors):
    with_findings = 0
    for seed in range(12):
        review = lab.review_ctr_terms(shop(seed, together=(1, 0.4, 3)[seed % 3]), vectors=shop_vectors)
        with_findings += any((table["evidence"] == "clear").any() for table in review.tables.values())
        assert (review.queries["conversions"] == 0).mean() > 0.6 and len(review.phrases) > 300
    assert with_findings <= 1


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_wasteful_theme_comes_first(shop, shop_vectors, seed):
    log = shop(seed, work=0.1)
    review = lab.review_ctr_terms(log, vectors=shop_vectors)
    theme, candidate = review.themes.iloc[0], review.candidates.iloc[0]
    assert set(theme["theme"].split(", ")) <= WORK and (theme["result"], theme["evidence"]) == ("costs more", "clear")
    assert candidate[["action", "kind", "term", "evidence"]].tolist() == ["exclude", "theme", theme["theme"], "clear"]
    assert theme["cost"] >= 0.7 * holding(log, *WORK)["Cost"].sum()
    assert set(candidate["negatives"].split(", ")) <= WORK


def test_each_query_has_one_theme_with_its_synonyms_and_typos(shop, shop_vectors, with_rows):
    log = with_rows(shop(), ("red wardrob", "wardrobe", "None", 1, 1.0, 0))
    review = lab.review_ctr_terms(log, vectors=shop_vectors)
    theme_of = review.queries.set_index("term")["theme"]
    assert theme_of.index.is_unique and set(theme_of.index) == set(log["Search term"])
    assert theme_of["red sofa"] == theme_of["cheap couch"] != theme_of["red rug"]
    assert theme_of["red wardrob"] == theme_of["blue closet"] and "wardrobe" in theme_of["red wardrob"]

    sums = log.groupby(log["Search term"].map(theme_of))[["Cost", "Clicks", "Conversions"]].sum()
    themes = review.themes.set_index("theme").loc[sums.index]
    assert themes[["cost", "clicks", "conversions"]].to_numpy() == pytest.approx(sums.to_numpy())
    converting = themes[themes["conversions"] > 0]
    assert converting["cost_per_conversion"].tolist() == pytest.approx(list(converting.eval("cost / conversions")))
    assert converting.eval("cost_per_conversion_low < cost_per_conversion < cost_per_conversion_high").all()
    assert all(theme_of[query] == name for name, row in themes.iterrows() for query in row["examples"].split("; "))


def test_a_sparse_term_is_judged_through_its_theme(shop, shop_vectors, with_rows):
    twins = [(f"plain tall {text}", "desk", "None", 2, 2.0, 0) for text in ("oak desk salary", "oak soft desk")]
    review = lab.review_ctr_terms(with_rows(shop(work=0), *twins), vectors=shop_vectors)
    seeker, buyer = review.queries.set_index("term").loc[[row[0] for row in twins]].itertuples()
    assert seeker.evidence == buyer.evidence == ""
    assert seeker.estimated_cost_per_conversion > 4 * review.facts.benchmark
    assert buyer.estimated_cost_per_conversion == pytest.approx(review.facts.benchmark, rel=0.4)


def test_costly_words_that_never_convert_are_found_however_well_they_are_clicked(shop, shop_vectors, with_rows):
    products = ["sofa", "rug", "lamp", "desk", "mirror", "wardrobe"]
    patterns = {"how to clean {}": 100, "second hand {}": 80, "{} for rent": 60, "hand made {}": 30}
    rows = [
        (pattern.format(product), product, "None", clicks, float(clicks), 2.0 * ("made" in pattern))
        for pattern, clicks in patterns.items()
        for product in products
    ]
    rows += [(f"{product} for sale", product, "None", 80, 80.0, 3.0) for product in products]
    candidates = lab.review_ctr_terms(with_rows(shop(), *rows), vectors=shop_vectors).candidates
    clear = candidates.query("action == 'exclude' and evidence == 'clear'")
    assert len(clear) == 3 and clear["excess_cost"].is_monotonic_decreasing
    assert clear["cost"].tolist() == [600, 480, 360] and (clear["excess_cost"] < clear["cost"]).all()
    assert clear["term"].tolist()[1:] == ["second hand", "rent"]  # neither `hand` nor `for`
    assert (clear["note"] == "Blocks no converting query.").all()


def test_a_candidate_says_what_converting_queries_and_keywords_it_would_block(shop, shop_vectors, with_rows):
    log = with_rows(shop(work=0.1), ("steve jobs desk", "desk", "Added", 3, 3.0, 1.5))
    candidates = lab.review_ctr_terms(log, vectors=shop_vectors).candidates.query("action == 'exclude'")
    for row in candidates.itertuples():
        blocked = holding(log, *row.negatives.split(", "))
        converting = blocked[blocked["Conversions"] > 0]
        assert (row.blocked_queries, row.blocked_converting_queries) == (len(blocked), len(converting))
        assert row.blocked_conversions == pytest.approx(converting["Conversions"].sum())
        assert ("converting query." in row.note and "Blocks no" in row.note) == converting.empty
    first = candidates.iloc[0]
    assert "jobs" in first["negatives"] and first["advice"] == "check the keyword"
    assert first["note"].count("steve jobs desk") == 2


def test_what_is_excluded_already_is_no_candidate(shop, shop_vectors):
    log = shop(work=0)
    log.loc[holding(log, *WORK).index, "Added/Excluded"] = "Excluded"
    review = lab.review_ctr_terms(log, vectors=shop_vectors)
    assert review.themes.loc[0, "evidence"] == "clear"
    assert not WORK & set(review.negatives["keyword"])
    assert not WORK & set(", ".join(review.candidates["negatives"]).replace(",", "").split())


def test_converting_terms_that_are_no_keywords_get_the_ad_group_that_fits(shop, shop_vectors, with_rows):
    log = with_rows(
        shop(),
        ("corner couch", "lamp", "None", 60, 50.0, 18),
        ("corner rug", "rug", "Added", 60, 50.0, 3),
        ("rug corner", "rug", "None", 60, 50.0, 3),
        ("corner desk", "desk", "Excluded", 60, 50.0, 3),
        ("corner lamp", "lamp", "None", 150, 150.0, 3),
        ("corner mirror", "mirror", "None", 1, 1.0, 1),
    )
    to_add = lab.review_ctr_terms(log, vectors=shop_vectors).candidates.query("action == 'add'")
    found, once = to_add[to_add["term"].str.contains("corner")].itertuples()
    assert (found.tier, once.tier, once.term) == (1, 2, "corner mirror")
    assert (found.term, found.ad_group, found.evidence) == ("corner couch", "sofa", "clear")
    assert found.now_in == "lamp (60 clicks, 18 conversions)"


def test_an_overlap_is_clear_only_where_one_ad_group_does_better(shop, shop_vectors, with_rows):
    log = with_rows(
        shop(),
        ("desk lamp", "desk", "None", 600, 600.0, 1),
        ("desk lamp", "lamp", "None", 500, 500.0, 45),
        ("corner couch", "rug", "None", 30, 30.0, 1),
        ("corner couch", "sofa", "None", 20, 20.0, 1),
    )
    overlaps = lab.review_ctr_terms(log, vectors=shop_vectors).candidates.query("action == 'overlap'")
    assert overlaps[["term", "cost", "evidence", "ad_group"]].to_numpy().tolist() == [
        ["desk lamp", 1100, "clear", "lamp"],
        ["corner couch", 50, "worth a look", "sofa"],
    ]


def test_a_cheap_brand_does_not_make_everything_else_look_wasteful(shop, shop_vectors, with_rows):
    plain = shop()
    brand = [(f"oakhollow {word}", "brand", "Added", 500, 100.0, 150) for word in ("sofa", "shop", "login", "rug")]
    review = lab.review_ctr_terms(with_rows(plain, *brand), vectors=shop_vectors)
    assert review.facts.benchmark == pytest.approx(plain["Cost"].sum() / plain["Conversions"].sum())
    assert review.candidates.query("action == 'exclude' and evidence == 'clear'").empty
    assert review.themes.iloc[-1][["theme", "result"]].tolist() == ["oakhollow", "costs less"]


def test_a_target_takes_the_place_of_the_accounts_own_rate(shop, shop_vectors):
    log = shop()
    themes = lab.review_ctr_terms(log, vectors=shop_vectors, target_cpa=10).themes
    assert themes["excess_cost"].sum() == pytest.approx(log["Cost"].sum() - 10 * log["Conversions"].sum(), rel=0.03)
    with pytest.raises(lab.LabError, match="needs a cost and conversions"):
        lab.review_ctr_terms(log.drop(columns="Cost"), vectors=shop_vectors, target_cpa=10)


def test_without_conversions_the_review_leads_with_clicks(shop, shop_vectors):
    log = shop().drop(columns="Conversions")
    seekers = holding(log, *WORK).index
    log.loc[seekers, "Clicks"] = np.random.default_rng(0).binomial(log.loc[seekers, "Clicks"], 0.3)
    review = lab.review_ctr_terms(log, vectors=shop_vectors)
    first = review.candidates.iloc[0]
    assert (first["kind"], first["result"], first["evidence"]) == ("theme", "fewer clicks", "clear")
    assert first["term"] == review.themes.loc[0, "theme"] and first["low"] < 0.3 / 0.96 < first["high"]
    assert "does not say which of its queries convert" in first["note"] and "excess_cost" not in first


def test_the_estimate_is_the_mean_of_the_gamma_posterior_and_the_theme_is_its_prior():
    baseline = Baseline(np.array([0.0, 1, 9]), np.array([4.0, 6, 3]), 0, benchmark=20)
    words = groups_of([["a"], ["b"], ["b"]])
    themes = groups_of([["first"], ["first"], ["second"]])
    prior = judging.prior_from_themes(words, themes, baseline)
    assert prior == pytest.approx([(1 + 2) / (6 + 2), 6 / 9 * (0 + 2) / (4 + 2) + 3 / 9 * 1])

    table = judging.results_of(judging.judge(words, baseline), baseline)
    posterior = stats.gamma(2 + 0, scale=1 / (2 + 4))
    assert table.loc[0, "excess_cost"] == pytest.approx(80 * (1 - posterior.mean()))
    assert table.loc[0, "cost_per_conversion_low"] == pytest.approx(80 / 3.6889, rel=1e-4)  # Poisson's exact bound
    assert pd.isna(table.loc[0, "cost_per_conversion"]) and table.loc[0, "cost_per_conversion_high"] == np.inf
