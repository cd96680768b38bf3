"""The Clicks page's views of one test: by frequency, by segment and position, and in calibration."""

import pandas as pd
import streamlit as st

from lab.ctr.evaluation import within_tests
from lab.ctr.evaluation.frequencies import ALL
from lab.ctr.evaluation.scoring import ClickResults
from lab.ctr.figures import model_inputs, score_charts, trial_charts
from lab.ctr.figures.score_tables import click_scores, scores_within_tests
from lab.dashboard.address import choice
from lab.dashboard.results import REFERENCE, experiment, show_panels
from lab.dashboard.widgets import chart, download, drill_down, plain
from lab.plotting.numbers import number
from lab.plotting.styles import title_of
from lab.thesis import registry
from lab.thesis.chapter5 import frequency, lineup, model_scores, position

VIEWS = ("Frequency", "Segments", "Calibration")


def reference(view: str, by: str) -> None:
    panels = registry.views("clicks")[view]
    ours = lineup.OURS if view == "Calibration" else ()
    st.caption(model_inputs.who_sees_the_position([*lineup.MODELS, *ours]))
    if view == "Frequency":  # of this experiment's figures, the user has chosen one
        name = frequency.EXPERIMENT.name
        captions = panels.pop(name).captions
        experiment(name, REFERENCE, {by: captions[by]})
    show_panels(panels, REFERENCE)
    if position.EXPERIMENT.name not in panels:
        lacking = " It lacks our additions: for SoftMatch, choose “Your runs”." * bool(ours)
        experiment(position.EXPERIMENT.name, REFERENCE, {"position": position.CAPTION + lacking})


def own(view: str, by: str, results: ClickResults, note: str) -> None:
    simulated = results.simulated
    if len(results.tests):
        _within_tests(view, results)
    if len(results.positions):
        st.caption(model_inputs.who_sees_the_position(results.summary["model"]))
    if view != "Calibration":
        _say_if_tested_apart(results)
    if view == "Frequency":
        _frequency(by, results)
    elif view == "Segments":
        chart(score_charts.segments(results.segments, simulated), frequency.SEGMENTS)
        download(results.segments, "segments", simulated)
    else:
        chart(score_charts.reliability(results.reliability, simulated), model_scores.RELIABILITY)
        download(results.reliability, "reliability", simulated)
    _inputs(view, results)
    totals = results.summary.iloc[0]
    st.markdown(
        f"**All test impressions**: {totals['impressions']:,}{' simulated' * simulated}, with {totals['clicks']:,} "
        "clicks"
    )
    st.dataframe(click_scores(results.summary), hide_index=True, height="content")
    st.caption(
        f"Intervals resample whole {'tests' if len(results.tests) else 'queries'}, for one training seed. "
        f"Calibration is predicted over observed clicks. {plain(note)}"
    )
    download(results.summary, "click-scores", simulated)


def _inputs(view: str, results: ClickResults) -> None:
    st.markdown(f"**{model_inputs.TITLE}**" + " (simulated clicks)" * results.simulated)
    st.dataframe(model_inputs.inputs_and_scores(results.summary, results.positions), hide_index=True, height="content")
    st.caption(model_inputs.how_to_read(results.positions))
    if len(results.positions) and view != "Calibration":
        chart(score_charts.positions(results.positions, results.simulated), position.CAPTION)
        download(results.positions, "positions", results.simulated)


def _within_tests(view: str, results: ClickResults) -> None:
    """What a log of randomized tests is there to answer comes first."""
    simulated = results.simulated
    if view == "Frequency":
        chart(
            trial_charts.scores(results.tests, "Within your tests" + " (simulated clicks)" * simulated),
            within_tests.NOTE,
        )
        st.dataframe(scores_within_tests(results.tests), hide_index=True, height="content")
        download(results.tests, "within-tests", simulated)
    elif view == "Calibration" and len(results.lifts):
        chart(trial_charts.lifts(results.lifts, simulated), trial_charts.LIFTS)
        download(results.lifts, "lifts", simulated)


def _say_if_tested_apart(results: ClickResults) -> None:
    """For a small or undated log, the charts by frequency score other impressions than the table of all."""
    if results.curves.empty:
        return
    best = results.summary.sort_values("auc", ascending=False).iloc[0]
    ends = results.curves[(results.curves["cut"] == ALL) & (results.curves["model"] == best["model"])]
    end = ends.iloc[0]
    if end["impressions"] != best["impressions"] or number(end["auc"]) != number(best["auc"]):
        st.info(
            plain(
                f"This chart and the last table come from different tests: over all impressions, "
                f"{title_of(best['model'])} has {number(end['auc'])} here and {number(best['auc'])} there. "
                f"{' '.join(results.notes[:1])}"
            )
        )


def _frequency(by: str, results: ClickResults) -> None:
    curves = results.curves[results.curves["by"] == by]
    if curves.empty:
        st.info(f"This log has one side of text, so it has curves only for the {results.curves['by'].iloc[0]}.")
        return
    simulated = results.simulated
    how_to_read = frequency.CUMULATIVE.format(by)
    if "ceiling" in set(curves["model"]):
        how_to_read += frequency.CEILING
    how_to_read += " **Click a point** for its queries."
    chart(
        score_charts.cumulative_auc(curves, by, simulated=simulated),
        how_to_read,
        lambda point: st.query_params.update(bin=point["x"]),
    )
    download(curves, "cumulative-auc", simulated)
    with drill_down():
        _bin(by, curves, results)


def _bin(by: str, curves: pd.DataFrame, results: ClickResults) -> None:
    simulated = results.simulated
    cut = choice("Bin", curves["cut"].unique().tolist(), "bin")
    point = curves[curves["cut"] == cut]
    examples = results.examples.query("by == @by and cut == @cut").drop(columns=["by", "cut"])
    if point["auc"].notna().any():
        st.dataframe(click_scores(point), hide_index=True, height="content")
    rates = {name: st.column_config.NumberColumn(title_of(name), format="%.3f") for name in curves["model"].unique()}
    st.dataframe(
        examples, hide_index=True, row_height=28, column_config=rates, height=min(260, 38 + 28 * len(examples))
    )
    st.caption(
        f"The most shown{' simulated' * simulated} pairs that this bin adds to the one before it, with each model's "
        "mean predicted click rate."
    )
    download(examples, "bin-queries", simulated)
