"""Figures for randomized tests, from the tables of `evaluation.clicks.within_tests`."""

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from lab.ctr.evaluation.within_tests import ALL_PAIRS, CLEAR, GAINED
from lab.plotting.styles import GRAY, is_reference
from lab.plotting.theme import bars, finish, trace_style

LIFTS = "A model on the diagonal predicts differences as large as they turn out. Each point is a fifth of the pairs."
_BY_CHANCE = {CLEAR: 0.5, ALL_PAIRS: 0.5, GAINED: 0.0}


def scores(table: pd.DataFrame, title: str) -> go.Figure:
    """A row a model, the best on all pairs on top, and a panel a metric. The gray line is chance."""
    table = table[table["metric"].isin(_BY_CHANCE) & table["value"].notna()]
    metrics = table.drop_duplicates("metric")
    names = [
        "clicks gained by its winner" if row.metric == GAINED else f"right, of {row.metric} ({row.pairs:,})"
        for row in metrics.itertuples()
    ]
    figure = make_subplots(cols=max(1, len(names)), shared_yaxes=True, subplot_titles=names, horizontal_spacing=0.04)
    rising = table[table["metric"] == ALL_PAIRS].sort_values("value", kind="stable")["model"]
    for col, metric in enumerate(metrics["metric"], 1):
        for model in rising:
            rows = table[(table["metric"] == metric) & (table["model"] == model)]
            style = trace_style(model) | {"mode": "markers", "marker_size": 12}
            point = {"x": rows["value"], "y": [style["name"]], "error_x": bars(rows, "value")}
            figure.add_scatter(**point, hovertemplate="%{x:.1%}", row=1, col=col, **style)
        figure.add_vline(_BY_CHANCE[metric], line_color=GRAY, line_width=1, row=1, col=col)
        figure.update_xaxes(tickformat="+.1~%" if metric == GAINED else ".1~%", zeroline=False, col=col)
    figure.update_annotations(font_size=14).update_yaxes(automargin=True)
    return finish(figure, title, 170 + 28 * len(rising)).update_layout(showlegend=False, margin_t=80)


def lifts(table: pd.DataFrame, simulated: bool = False) -> go.Figure:
    span = [0, table["predicted"].max()]
    figure = go.Figure(go.Scatter(x=span, y=span, mode="lines", name="calibrated", line={"color": GRAY, "width": 1}))
    for model, rows in table[~table["model"].map(is_reference).astype(bool)].groupby("model", sort=False):
        point = {"x": rows["predicted"], "y": rows["observed"], "error_y": bars(rows, "observed")}
        figure.add_scatter(**point, hovertemplate="predicted %{x:+.1%}, observed %{y:+.1%}", **trace_style(model))
    figure.update_xaxes(title="the favorite's predicted lead in clicks", tickformat="+.1~%")
    figure.update_yaxes(title="its observed lead", tickformat="+.1~%")
    return finish(figure, "Calibration within tests" + " (simulated clicks)" * simulated, 400)


def cost(table: pd.DataFrame) -> go.Figure:
    """Each model's `value` against the texts that it scores `per_cpu_second`."""
    figure = go.Figure()
    for model, rows in table.groupby("model", sort=False):
        style = trace_style(model) | {"mode": "markers", "marker_size": 12}
        point = {"x": rows["per_cpu_second"], "y": rows["value"], "error_y": bars(rows, "value")}
        figure.add_scatter(**point, hovertemplate="%{y:.1%} at %{x:,} a second", **style)
    figure.update_xaxes(title="new headlines a CPU second", type="log", dtick=1, tickformat=",")
    figure.update_yaxes(title="clear pairs right", tickformat=".0%")
    return finish(figure, "Headlines: cost against accuracy", 400)
