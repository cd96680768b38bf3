"""Cumulative AUC by frequency: on the simulated marketplace, or from `lab ctr compare`."""

import streamlit as st

from lab.dashboard.models import own_runs
from lab.dashboard.widgets import chart, download, heading, plain, waiting
from lab.evaluation.clicks import ClickResults
from lab.evaluation.frequencies import ITEMS, UNSEEN
from lab.experiments.clicks import click_results, log_job, trained_models
from lab.experiments.presets import find_preset
from lab.figures import clicks
from lab.figures.tables import click_scores
from lab.runs import COMPARISON

DEMO = "simulated marketplace"
DEMO_NOTE = (
    "The test period is the last fifth of the log. Only the “Pos” models see the position. The marketplace is our "
    "reconstruction: its ads are WordNet glosses, and the word vectors were trained on the same glosses, which "
    "flatters the word matchers."
)

top, preset, (saved, named) = st.container(), find_preset(), own_runs(COMPARISON)
with st.container(horizontal=True, gap="large"):
    by = st.segmented_control("Frequency of the", ITEMS, default="query", required=True, key="by", bind="query-params")
    source = DEMO
    if saved:
        sources = [DEMO, *saved]
        start = named[0] if named else DEMO if log_job(preset).done else sources[-1]
        source = st.selectbox("Results of", sources, sources.index(start), key="log", bind="query-params", width=360)
results = None if source == DEMO else ClickResults.load(saved[source])
simulated = "simulated " if results is None or results.simulated else ""
with top:
    heading(
        "Clicks (simulated)" if simulated else "Clicks",
        "Can text alone predict a click, even for a query or an ad that was never seen before?",
    )
if results is None:
    if not log_job(preset).done:
        waiting("The simulated marketplace comes after the first word vectors.")
    with st.spinner("Scoring the models"):
        results = click_results(preset, trained_models(preset))

chart(
    clicks.cumulative_auc(results.curves, by, simulated=results.simulated),
    f"Each point scores the test impressions whose {by} was at most that frequent in training, from never seen to "
    "all; the bars count them. AUC is the chance that a click outscores a non-click."
    + " The ceiling is the simulator's own click probability, which no model can beat but by luck."
    * (source == DEMO),
)
unseen = results.curves[(results.curves["by"] == by) & (results.curves["cut"] == UNSEEN)]
for title, rows in {"All test impressions": results.summary, f"Never-seen {by} only": unseen}.items():
    st.markdown(
        f"**{title}**: {rows['impressions'].iloc[0]:,} {simulated}impressions, {rows['clicks'].iloc[0]:,} clicks"
    )
    if rows["auc"].notna().any():
        st.dataframe(click_scores(rows), hide_index=True, height="content")
st.caption(
    "Intervals resample whole queries, for one training seed. Calibration is predicted clicks over observed clicks. "
    + plain(DEMO_NOTE if source == DEMO else " ".join(results.notes))
)
download(
    results.curves.assign(data="simulated") if simulated else results.curves,
    f"{simulated}cumulative-auc.csv".replace(" ", "-"),
)
if source != DEMO:
    figure = clicks.reliability(results.reliability)
    figure.layout.title.text += " (simulated clicks)" * results.simulated
    chart(figure, "Each model's predictions in ten bins. On the diagonal, a predicted rate can be taken at its word.")
