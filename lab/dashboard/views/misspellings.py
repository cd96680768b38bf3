"""MRR and coverage by k and by model, and the pairs behind them."""

import pandas as pd
import streamlit as st

from lab.dashboard.models import choose_runs
from lab.dashboard.widgets import chart, download, heading, plain
from lab.data.text import normalize
from lab.evaluation.neighborhoods import KS, left_out, pairs_behind, summarize
from lab.evaluation.spellcheck import YARDSTICK
from lab.experiments.chapter4 import robustness
from lab.experiments.misspellings import TEST_PAIRS, ranks_of, seen_in_training
from lab.figures.comparisons import trade_off
from lab.figures.misspellings import by_k
from lab.figures.tables import misspelling_scores
from lab.runs import Run


@st.cache_data(max_entries=20, show_spinner="Ranking the misspellings", hash_funcs={Run: lambda run: run.id})
def results(runs: dict[str, Run], reference: str) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    ranks = ranks_of(runs)
    pairs = pairs_behind(ranks)
    reasons = " and ".join(f"{n:,} with the {reason}" for reason, n in left_out(ranks.values()).items())
    notes = f"The pairs are codespell's test part, whose words the error model never saw. Left out: {reasons}."
    for name, run in runs.items():
        if len(pairs) and (seen := seen_in_training(run, pairs["misspelling"]).mean()):
            notes += f" {name} happened to generate {seen:.0%} of these misspellings for its own training."
    return summarize(ranks, reference=reference), pairs, notes


@st.cache_data(max_entries=20, show_spinner="Scoring correctly spelled words", hash_funcs={Run: lambda run: run.id})
def against_clean_quality(runs: dict[str, Run]) -> pd.DataFrame | None:
    table = robustness.trade_off({name: [run] for name, run in runs.items()}, TEST_PAIRS)
    return table if table["value"].notna().all() else None


heading(
    "Misspellings",
    "Take a real misspelling's vector, and rank the vocabulary by cosine. Where is the word that was meant?",
)
chosen = choose_runs(["skipgram", "subword", "moe", "retrofit", "fasttext"], most=5)
reference = "subword" if "subword" in chosen else next(iter(chosen))
summary, pairs, notes = results(chosen, reference)
if pairs.empty:
    st.info(
        "These models share none of codespell's English corrections. "
        "`lab evaluate --misspellings` takes a list of your own."
    )
    st.stop()

chart(
    by_k(summary),
    "Higher is better. Coverage@k is how often the correction is among the k nearest words; MRR@k is the mean of "
    f"1/rank, and 0 past k. A model without n-grams has no vector for a misspelling, and scores 0. The {YARDSTICK} "
    "line is a spelling corrector with no vectors. Bars are 95% intervals.",
)

st.subheader("Scores", anchor=False)
k = st.segmented_control("k", KS, default=10, required=True, key="k", bind="query-params")
st.dataframe(misspelling_scores(summary, k, reference), hide_index=True)
st.caption(plain(f"{notes} Intervals resample whole corrections, for one training seed."))
download(summary, "misspelling-scores.csv")

if "subword" in chosen and (trade := against_clean_quality(chosen)) is not None:
    chart(
        trade_off(trade),
        "Does a model pay for its robustness on correctly spelled words? Across is how well its cosines agree with "
        "people's ratings of word pairs. The retrofit and the edit-distance corrector leave known words as they are.",
    )

st.subheader("The pairs behind them", anchor=False)
left, right = st.columns(2)
search = normalize(left.text_input("Find a word", placeholder="Part of a misspelling or a correction"))
views = {"All pairs": pd.Series(True, pairs.index)}
for name in chosen:
    if pairs[name].notna().any():
        views[f"{name} misses the top {k}"] = ~(pairs[name] <= k)
        if name != reference:
            views[f"{name} reaches the top {k}, {reference} does not"] = (pairs[name] <= k) & ~(pairs[reference] <= k)
view = right.selectbox("Show", list(views))
shown = pairs[views[view] & (pairs["misspelling"] + " " + pairs["correction"]).str.contains(search, regex=False)]
ranked = {name: st.column_config.NumberColumn(format="%d") for name in (*chosen, YARDSTICK)}
st.dataframe(shown, hide_index=True, column_config=ranked, placeholder="no vector")
st.caption(
    f"{len(shown):,} of {len(pairs):,} pairs. Each model's column is the correction's rank: 1 is the nearest word."
)
download(shown, "misspelling-pairs.csv")
