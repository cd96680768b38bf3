"""Advice that is safe to follow: on each platform's report, and on an account with one product in several regions."""

import io
import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import lab
from lab.review.advice import savings
from lab.review.advice.blocking import Matcher, rules_of
from lab.review.baselines import Baseline
from lab.review.output import editor, wording

pytestmark = [pytest.mark.filterwarnings("ignore::lab.LabWarning"), pytest.mark.usefixtures("known_click_rate")]
KINDS = ["curved", "narrow", "outdoor", "folding", "quiet", "compact", "electric", "wide", "modern", "safe"]
WISHES = ["price", "cost", "repair", "rental", "london", "leeds", "reviews", "installation"]
AMAZON = {"Search term": "Customer Search Term", "Keyword": "Targeting", "Cost": "Spend", "Impr.": "Impressions"}


def row(term, cost, conversions, campaign="North", group="Lifts", keyword="stairlift", status="None"):
    names = {"Search term": term, "Campaign": campaign, "Ad group": group, "Keyword": keyword, "Match type": "Broad"}
    return names | {"Added/Excluded": status, "Impr.": 500, "Clicks": 30, "Cost": cost, "Conversions": conversions}


def dealer(*more):
    """Two regions with the same ad group. Each of their 320 rows costs 20, and half of them convert: 40 each."""
    searches = itertools.product(KINDS, ["stairlift", "stair lift"], WISHES)
    rows = [
        row(" ".join(words), 20, (number + place) % 2, campaign)
        for number, words in enumerate(searches)
        for place, campaign in enumerate(["North", "South"])
    ]
    return pd.DataFrame([*rows, *more])


def each_kind(pattern, cost, conversions, **more):
    return [row(pattern.format(kind), cost, conversions, **more) for kind in KINDS]


def review_of(log, **options):
    return lab.review_ctr_terms(log, vectors=False, **options)


def recommended(review):
    return set(wording.recommended(review)["keyword"])


@pytest.mark.parametrize(
    ("platform", "negative", "blocked"),
    [
        ("Google Ads", "battery", ["aa battery", "batery pack"]),
        ("Microsoft Advertising", "battery", ["aa battery"]),
        ("Amazon Ads", "battery", ["aa battery", "batteries", "batery pack"]),
        ("Amazon Ads", "[box]", ["boxes"]),
        ("Google Ads", "battery aa", []),
        ("Google Ads", "b & q", ["b & q box"]),
        ("Google Ads", "b q", []),
    ],
)
def test_a_negative_blocks_what_its_platform_blocks(platform, negative, blocked):
    texts = pd.Index(["aa battery", "batteries", "batery pack", "boxes", "b & q box", "b&q"])
    assert texts[Matcher(texts, rules_of(platform), {"batery": "battery"}).rows(negative)].tolist() == blocked


def test_amazons_negatives_block_plurals_and_its_products_are_targets():
    products = [row("b0aaaa1111", 20, 4, keyword='asin="B0AAAA1111"'), row("b0bbbb2222", 20, 4, keyword="substitutes")]
    log = dealer(*each_kind("{} ramp", 60, 0), *each_kind("{} ramps", 20, 1), *products)
    assert "ramp" in recommended(review_of(log))

    review = review_of(log.rename(columns=AMAZON).drop(columns="Added/Excluded"))
    (ramp,) = review.negatives.query("keyword == 'ramp'").itertuples()
    assert (ramp.recommended, ramp.blocked_conversions) == (False, 10) and "Amazon Ads" in wording.matching(
        review.facts
    )
    to_add = review.candidates_to("add")
    assert to_add.loc[to_add["term"].str.startswith("b0"), ["term", "advice"]].to_numpy().tolist() == [
        ["b0bbbb2222", "add as a product target"]
    ]
    assert not review.placements["keyword"].str.startswith("b0").any()


def test_a_negative_is_spelled_as_people_typed_it():
    typed = ["m&s", "3.5", "otto's"]
    log = dealer(*(each for word in typed for each in each_kind(f"{word} {{}} stairlift", 50, 0)))
    assert recommended(review_of(log)) == set(typed)


def test_the_totals_are_the_reports_under_microsofts_names_too():
    log = dealer(row("late stairlift", 0, 3) | {"Impr.": 0, "Clicks": 0}, row("eager stairlift", 9, 1) | {"Impr.": 2})
    log["Revenue"] = 100 * log["Conversions"]
    facts = review_of(log.rename(columns={"Conversions": "ConversionsQualified", "Cost": "Spend"})).facts
    assert [facts.totals[name] for name in ("clicks", "conversions", "conversion_value")] == [321 * 30, 164, 16_400]
    assert facts.platform == "Microsoft Advertising" and facts.roas is None  # one value for all says nothing


def test_two_currencies_are_never_added():
    log = dealer()
    for mixed in (log.assign(Currency=["EUR", "NOK"] * 160), log.assign(Cost=["€20.00", "£20.00"] * 160)):
        with pytest.raises(lab.LabError, match=r"(EUR and NOK|£ and €), which cannot be added"):
            review_of(mixed)


def test_where_conversions_have_a_value_it_decides():
    log = dealer(*each_kind("{} platform", 200, 1), *each_kind("{} cushion", 40, 1))
    worth = np.select([log["Search term"].str.contains(word) for word in ("platform", "cushion")], [1000, 10], 200)
    log["Conv. value"] = worth * log["Conversions"]
    assert review_of(log, target_cpa=45).candidates_to("exclude")["term"].tolist() == ["platform"]

    review = review_of(log)
    assert review.candidates_to("exclude")["term"].tolist() == ["cushion"]
    platform = review.words.set_index("term").loc["platform"]
    assert platform[["roas", "cost_per_conversion"]].tolist() == pytest.approx([5, 200])
    lenient = review_of(log, target_roas=0.2)
    assert lenient.facts.roas == pytest.approx(0.2) and lenient.candidates_to("exclude").empty
    with pytest.raises(lab.LabError, match="their value"):
        review_of(dealer(), target_roas=4)


def test_a_target_that_the_whole_account_misses_is_said_once_and_hides_no_waste():
    log = dealer(*each_kind("{} stairlift cartoon", 40, 0))
    review = review_of(log, target_cpa=10)
    assert review.candidates_to("exclude")["term"].tolist() == ["cartoon"] and recommended(review) == {"cartoon"}
    assert " ".join(wording.summary(review)).count("misses your target of 10.00") == 1
    assert review.themes.query("result == 'costs more'")["theme"].tolist() == ["cartoon"]
    assert review.candidates_to("add").empty


def test_themes_leave_out_the_products_name_and_none_is_too_large():
    bare = [row(term, 900, 22) for term in ("stairlift", "stairlifts", "stair lift")]
    abroad = ["treppenlift günstig kaufen", "gebrauchte treppe kaufen", "günstige treppe mieten"]
    abroad += ["comprar escalera barata", "comprar silla barata", "precio escalera eléctrica"]
    themes = review_of(dealer(*bare, *(row(term, 1, 0) for term in abroad))).themes.set_index("theme")
    assert themes["cost"].max() <= themes["cost"].sum() / 4 == (6400 + 2700 + 6) / 4
    assert all("alone" in name for name in themes.index if "stair" in name or "lift" in name)
    assert themes.loc["(small themes)", "queries"] == len(abroad)


def test_sibling_campaigns_are_no_rivals():
    log = dealer(row("curved stairlift repair", 10, 0, "South", "Repairs", "stairlift repair"))
    for report in (log, log.assign(**{"Ad group": log["Campaign"] + " " + log["Ad group"]}).drop(columns="Keyword")):
        (overlap,) = review_of(report).candidates_to("overlap").itertuples()
        assert (overlap.term, overlap.campaign, overlap.cost) == ("curved stairlift repair", "South", 30)
        assert "North" not in overlap.now_in


def test_campaigns_of_another_build_do_compete():
    log = dealer(row("curved stairlift repair", 10, 0, "Service", "Engineers", "lift engineer"))
    overlaps = review_of(log[log["Campaign"] != "South"]).candidates_to("overlap")
    assert overlaps["term"].tolist() == ["curved stairlift repair"]


def test_rare_words_of_a_usual_intent_are_judged_together_and_each_has_its_row():
    work = [row(f"stairlift {word}", 45, 0) for word in ("jobs", "careers", "salary", "vacancies", "hiring")]
    review = review_of(dealer(*work, row("stairlift apprenticeship", 5, 0, keyword="stairlift apprenticeship")))
    assert review.intents.set_index("intent").loc["jobs", ["queries", "cost"]].tolist() == [6, 230]
    assert (review.words["evidence"] == "").all()
    assert recommended(review) == {"jobs", "careers", "salary", "vacancies", "hiring"}
    (own,) = review.negatives.query("keyword == 'apprenticeship'").itertuples()
    assert own.cost == 5 and "your keyword" in own.note
    assert 0.5 * 225 < wording.recommended(review)["expected_saving"].sum() < 225


def test_a_wasteful_word_that_converted_once_gives_way_to_safe_phrases():
    buyers = [row("free stairlift advice", 5, 1), row("stairlift free quote", 60, 0)]
    review = review_of(dealer(*each_kind("free {} stairlift", 70, 0), row("free stairlift", 90, 0), *buyers))
    rows = wording.recommended(review).set_index("keyword")
    assert rows["cost"].sum() == 790 and rows.at["free stairlift", "criterion_type"] == "Negative exact"
    assert "free" not in rows.index and not rows.index.str.contains("quote").any()
    assert rows["expected_saving"].is_monotonic_decreasing


def test_a_word_that_buyers_write_too_promises_no_saving():
    review = review_of(dealer(*each_kind("free {} stairlift", 40, 0), *each_kind("{} stairlift free quote", 40, 2)))
    (free,) = review.negatives.query("keyword == 'free'").itertuples()
    assert free.chance_of_waste < 0.1 and free.expected_saving < 0.1 * free.cost and not free.recommended
    assert wording.recommended(review)["cost"].sum() == 400


def test_the_upload_has_each_negative_only_where_it_still_runs_and_names_as_typed():
    jobs = each_kind("{} stairlift jobs", 40, 0, status="Excluded") + each_kind("{} lift jobs", 40, 0, campaign="South")
    twice = [row("lift dealer", 10, 2, campaign) for campaign in ("North", "South")]
    unfit = [row("=sum(1) lift", 10, 2), row("lift call 020 7946 0958", 10, 2)]
    log = dealer(*jobs, *each_kind("{} stairlift salary", 40, 0, status="Excluded"), *twice, *unfit)
    review = review_of(log.replace({"South": "South  coast", "Lifts": "+stair +lifts"}), upload="upload.csv")
    assert pd.read_csv("upload.csv", keep_default_na=False).sort_values(
        ["Keyword", "Campaign"]
    ).to_numpy().tolist() == [
        ["South  coast", "", '"jobs"', "Campaign negative"],
        ["North", "+stair +lifts", "lift dealer", "Exact"],
        ["South  coast", "+stair +lifts", "lift dealer", "Exact"],
    ]
    second_tier = review.candidates_to("add").query("tier == 2")
    assert len(second_tier) == 160 and (second_tier["conversions"] == 1).all()
    written = editor.render(review.placements.assign(campaign="=cmd|x"))
    assert set(pd.read_csv(io.BytesIO(written))["Campaign"]) == {"'=cmd|x"}


def test_results_by_campaign_are_its_sums():
    review = review_of(dealer(*each_kind("{} stairlift", 100, 0, campaign="Wales")))
    table = review.campaigns.set_index("campaign")
    assert table[["cost", "conversions"]].T.to_dict("list") == {
        "North": [3200, 80],
        "South": [3200, 80],
        "Wales": [1000, 0],
    }
    assert table.loc["Wales", ["result", "evidence"]].tolist() == ["costs more", "clear"]
    assert review.match_types["cost"].tolist() == [7400]


def test_the_chance_of_waste_is_bayess_rule_on_a_negative_binomial():
    baseline = Baseline(np.array([1.0]), np.array([9.0]), query_variance=0.25, benchmark=20)
    beliefs = savings.posterior(savings.ANY_WORD, sparse.csr_array([[1.0]]), baseline)
    weights = savings.ANY_WORD * stats.nbinom.pmf(1, 4, 4 / (4 + 9 * savings.RATIOS))
    assert beliefs[0] == pytest.approx(weights / weights.sum())
    assert savings.chance_of_waste(beliefs, baseline) == pytest.approx([weights[:3].sum() / weights.sum()])
