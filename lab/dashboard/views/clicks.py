"""Cumulative AUC by frequency on the simulated marketplace."""

import streamlit as st

from lab.dashboard.widgets import chart, download, heading, waiting
from lab.evaluation.clicks import ITEMS, UNSEEN
from lab.experiments.clicks import MODELS, POSITION_ALONE, click_results, is_scored
from lab.experiments.presets import find_preset
from lab.figures.clicks import cumulative_auc
from lab.figures.tables import click_scores

heading(
    "Clicks (simulated)",
    "Can text alone predict a click, even for a query or an ad that was never seen before?",
)
preset = find_preset()
if not is_scored(preset, POSITION_ALONE):
    waiting("The simulated marketplace comes after the first word vectors.")
scored = [name for name in MODELS if is_scored(preset, name)]
results = click_results(preset, scored)

by = st.segmented_control(
    "Frequency of the", list(ITEMS), default="query", required=True, key="by", bind="query-params"
)
chart(
    cumulative_auc(results.curves, by, simulated=True),
    f"Each point scores the test impressions whose {by} was at most that frequent in training, from never seen to "
    "all; the bars count them. AUC is the chance that a click outscores a non-click. The ceiling is the simulator's "
    "own click probability, which no model can beat but by luck.",
)

for segment, title in {"all": "All test impressions", f"{UNSEEN} {by}": f"Never-seen {by} only"}.items():
    rows = results.summary[results.summary["segment"] == segment]
    st.markdown(
        f"**{title}**: {rows['impressions'].iloc[0]:,} simulated impressions, {rows['clicks'].iloc[0]:,} clicks"
    )
    st.dataframe(click_scores(rows), hide_index=True)
st.caption(
    "The test period is the last fifth of the log. Intervals resample whole queries, for one training seed. "
    "Calibration is predicted clicks over observed clicks. Only the “Pos” models see the position. The marketplace "
    "is our reconstruction: its ads are WordNet glosses, and the word vectors were trained on the same glosses, "
    "which flatters the word matchers."
)
download(results.curves.assign(data="simulated"), "simulated-cumulative-auc.csv")
