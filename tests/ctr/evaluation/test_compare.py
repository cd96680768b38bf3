"""`lab ctr compare`, `terms` and `explain`, and that nothing leaks from a test into a model."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import lab
from lab.ctr.evaluation.candidates import Candidates
from lab.ctr.evaluation.compare import choose_folds, sample_for_curves
from lab.ctr.jobs import training_log
from lab.ctr.logs.click_table import open_table
from lab.ctr.models.matchers.lengths import choose_lengths, reading_shares
from lab.ctr.models.registry import MATCHERS, TITLES
from lab.runtime.progress import listening
from lab.runtime.resources import Resources

SMALL = {name: {"filters": 4, "epochs": 2} if name in MATCHERS else {} for name in TITLES}
SMALL["encoder"] = {"features": "characters,words,length"}  # which need no hub


@pytest.fixture(scope="module")
def export(topics):
    """A search-terms report. Clicks depend on the campaign, and are rarer on queries with `jobs`."""
    rng, rows = np.random.default_rng(0), []
    for campaign, words in topics.items():
        for word in words:
            for pattern in ("{}", "buy {}", "{} jobs", "red {}", "{} shop", "old {}"):
                rate = {"fruit": 0.2}.get(campaign, 0.1) * (0.2 if "jobs" in pattern else 1)
                rows.append((pattern.format(word), word, campaign, 200, rng.binomial(200, rate), 1.5))
    rows += [("gitar", "guitar", "music", 30, 3, 2.0), ("buy guittar", "guitar", "music", 20, 2, 4.0)]
    return pd.DataFrame(rows, columns=["query", "title", "campaign", "impressions", "clicks", "cost"])


def predict(fold, topic_run):
    pretrained = dict.fromkeys(SMALL, lambda: lab.load(topic_run))
    return dict(Candidates(SMALL, pretrained, Resources(1, "cpu"), "log").rates([fold]))


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.slow
def test_noise_gives_chance_and_test_outcomes_change_no_prediction(simulated_log, topic_run, dated):
    rng = np.random.default_rng(0)
    noise = simulated_log[:4000].assign(click=rng.random(4000) < 0.5, dwell=rng.uniform(1, 99, 4000))
    noise = noise if dated else noise.drop(columns="time")
    earlier, later = fold = choose_folds(training_log(open_table(noise)), "log")[0][0]
    assert earlier["time"].max() < later["time"].min() if dated else not later["query"].isin(earlier["query"]).any()
    rates = predict(fold, topic_run)
    standard_error = (3 * len(later)) ** -0.5  # of the AUC of any scores on coin flips (Mann and Whitney)
    assert {name: roc_auc_score(later["clicks"], p) for name, p in rates.items()} == pytest.approx(
        dict.fromkeys(TITLES, 0.5), abs=4 * standard_error
    )

    flipped = noise.assign(click=noise["click"] ^ np.isin(np.arange(1, 4001), later.index))
    again = choose_folds(training_log(open_table(flipped)), "log")[0][0]
    assert (again[1]["clicks"] == 1 - later["clicks"]).all()
    assert all(np.array_equal(rates[name], p) for name, p in predict(again, topic_run).items())


@pytest.mark.slow
def test_a_small_export_is_cross_validated_against_the_baseline_without_text(cli, export):
    export.to_csv("log.csv", index=False)
    chosen = ["--model", "felr", "--model", "search2vec", "--model", "deep-char-pos"]
    result = json.loads(cli("ctr", "compare", "log.csv", *chosen, "--json")[1])
    assert list(result["models"]) == ["no-text", "felr", "search2vec"]
    assert (result["impressions"], result["clicks"]) == (export["impressions"].sum(), export["clicks"].sum())
    assert result["auc_intervals"]["felr"]["verdict"] == "higher" and result["models"]["no-text"]["auc"] > 0.55
    assert all(said in " ".join(result["notes"]) for said in ("5 folds", "no forecast", "Skipped DeepCharPosMatch"))
    assert result["cumulative_auc"][-1]["impressions"] == pytest.approx(0.2 * export["impressions"].sum(), rel=0.05)
    assert result["run"] in cli("ctr", "compare", "log.csv", *chosen)[1] and len(lab.list_runs()) == 1


def test_each_result_is_shown_before_the_next_model_trains(export, capsys):
    events = []
    with listening(lambda _, note: events.append(note), on_result=events.append):
        summary = lab.compare_ctr(export, models=["felr", "production"], folds=2).summary.set_index("model")
    felr = summary.loc["felr"]
    result = f"FELR: AUC {felr.auc:.3f}, {felr.difference:+.3f} ({felr.difference_low:+.3f} to"
    (told,) = [place for place, event in enumerate(events) if event.startswith(result)]
    assert events[told - 1] == "Training FELR (2 of 3): fold 2 of 2"
    assert events[told + 1] == "Training Production (3 of 3)"
    printed = capsys.readouterr().err
    assert printed.index("Training FELR") < printed.index(result) < printed.index("Training Production")


@pytest.mark.parametrize(
    ("rows", "clicks", "asked", "folds", "advises"),
    [(1000, 1, None, 5, False), (20_000, 0, None, 2, True), (30_000, 0, None, 1, True), (30_000, 0, 4, 4, False)],
)
def test_a_long_log_gets_fewer_folds_and_says_how_to_get_more(rows, clicks, asked, folds, advises):
    log = pd.DataFrame({"query": [f"q{i}" for i in range(rows)], "title": "ad", "impressions": 9, "clicks": clicks})
    log.loc[:99, "clicks"] = 1
    chosen, how = choose_folds(open_table(log).log(), "log", asked)
    tested = pd.concat([test for _, test in chosen])
    assert len(chosen) == folds and ("--folds 5" in how) == advises
    assert tested["query"].is_unique and len(tested) == pytest.approx(rows * folds / 5, rel=0.05)


def test_folds_out_of_range_or_beside_a_later_file_are_refused(export):
    with pytest.raises(lab.LabError, match="folds"):
        lab.compare_ctr(export, folds=6)
    with pytest.raises(lab.LabError, match="that file is the test"):
        lab.compare_ctr(export[:90], export[90:], folds=2)


@pytest.mark.parametrize(("rows", "clicks", "kept"), [(32_000, 1, 8_000), (32_000, 0.05, 32_000), (9_000, 1, 9_000)])
def test_the_curves_of_a_large_log_take_whole_queries_of_every_frequency_if_clicks_allow(rows, clicks, kept):
    query = np.arange(rows) // 2
    log = pd.DataFrame({"query": query.astype(str), "title": "ad", "clicks": clicks, "impressions": 1 + query})
    sample = sample_for_curves(log)
    assert len(sample) == kept and (sample["query"].value_counts() == 2).all()
    assert sample["impressions"].min() <= 4 and sample["impressions"].max() > rows / 2 - 4


def test_where_the_words_say_nothing_no_difference_is_detected(export):
    log = export.assign(clicks=np.random.default_rng(1).binomial(export["impressions"], 0.1))
    assert lab.compare_ctr(log, models="felr").summary["verdict"].tolist() == ["", "no detectable difference"]


@pytest.mark.slow
def test_two_files_are_the_earlier_and_the_later_period(simulated_log):
    earlier, later = lab.split_ctr(simulated_log[:4000])
    compared = lab.compare_ctr(earlier, later, models=["felr"])
    own = lab.evaluate_ctr(lab.predict_ctr(lab.train_ctr("felr", earlier), later), earlier=earlier)
    assert compared.simulated and compared.curves.query("model == 'felr'")["auc"].tolist() == pytest.approx(
        own.curves["auc"].tolist()
    )
    with pytest.raises(lab.LabError, match="Name it first"):
        lab.compare_ctr(later, earlier)


def test_lengths_and_the_alphabet_come_from_the_log(topic_run):
    rows = pd.DataFrame(
        {"query": ["große äpfel", "apple " * 30], "title": "a b c d e f g h i", "clicks": 0, "impressions": [99, 1]}
    )
    log = open_table(rows).log()
    assert choose_lengths(log, words=False) == {"query_length": 11, "ad_length": 17}
    said = reading_shares(log, choose_lengths(log, words=True), lab.load(topic_run))
    assert (
        "3 words of a query and 9 of an ad" in said and "cuts 1% of the queries and 0% of the ads; 99% and 100%" in said
    )


@pytest.mark.slow
def test_terms_find_the_planted_word_and_group_its_spellings(cli, export):
    terms = lab.review_ctr_terms(export, vectors=False)
    assert terms.words.loc[0, ["term", "impressions", "cost", "review"]].tolist() == [
        "jobs",
        6000,
        45,
        "fewer clicks than expected",
    ]
    assert terms.words.loc[0, "clicks"] == export.loc[export["query"].str.contains("jobs"), "clicks"].sum()
    assert terms.words.loc[0, "low"] < 0.2 / (5.2 / 6) < terms.words.loc[0, "high"]
    (group,) = terms.variants.itertuples()
    assert (group.term, group.variants, group.impressions, group.variant_impressions) == (
        "guitar",
        "gitar, guittar",
        1250,
        50,
    )
    export.to_csv("log.csv", index=False)
    assert "gitar, guittar" in cli("ctr", "terms", "log.csv", "--out", "terms.xlsx", "--no-vectors")[1]
    assert len(pd.read_excel("terms.xlsx")) == len(terms.words) + 1


def test_noise_has_no_terms_to_review_and_a_querys_own_clicks_are_not_expected_of_it(export):
    log = export.assign(clicks=np.random.default_rng(1).binomial(export["impressions"], 0.1))
    calm = lab.review_ctr_terms(log, vectors=False).words.set_index("term")
    assert (calm["review"] == "").all()
    spiked = lab.review_ctr_terms(
        log.assign(clicks=log["clicks"].mask(log["query"] == "gitar", 30)), vectors=False
    ).words
    assert spiked.loc[0, ["term", "variant_of", "expected"]].tolist() == [
        "gitar",
        "guitar",
        calm.loc["gitar", "expected"],
    ]


def test_an_explanation_is_the_prediction_without_each_piece(cli, export):
    run = lab.train_ctr("felr", export, "run")
    effects = lab.explain_ctr(run, "banjo jobs", "banjo")
    whole, without = lab.predict_ctr(run, pd.DataFrame({"query": ["banjo jobs", "banjo"], "title": "banjo"}))[
        "predicted_ctr"
    ]
    assert effects.loc[effects["effect"].idxmin(), ["piece", "predicted", "without"]].tolist() == [
        "jobs",
        whole,
        without,
    ]
    printed = cli("ctr", "explain", run, "--query", "né 1", "--title", "[b]", "--by", "characters", "--json")[1]
    assert [piece["piece"] for piece in json.loads(printed)["pieces"]] == [*"né1[b]"]
    assert Path(run).is_dir() and cli("ctr", "explain", run, "--query", "", "--title", "?")[0] == 2
