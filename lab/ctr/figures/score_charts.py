"""Figures for the tables of `evaluation.clicks`."""

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from lab.plotting.comparisons import curves as lines
from lab.plotting.styles import BLUE, GRAY, RED, is_reference
from lab.plotting.theme import bars, finish, plain, trace_style

_SIMULATED = " (simulated clicks)"


def cumulative_auc(curves: pd.DataFrame, by: str, *, simulated: bool) -> go.Figure:
    """Over the impressions behind each point. A cut without an AUC is a gap, and its bar says why."""
    curves = curves[curves["by"] == by]
    figure = make_subplots(rows=2, shared_xaxes=True, row_heights=[0.76, 0.24], vertical_spacing=0.04)
    for model, rows in curves.groupby("model", sort=False):
        figure.add_scatter(
            x=rows["cut"],
            y=rows["auc"],
            error_y=bars(rows, "auc") | {"thickness": 0.7},
            customdata=rows[["low", "high"]],
            hovertemplate="%{y:.3f} (%{customdata[0]:.3f} to %{customdata[1]:.3f})",
            row=1,
            col=1,
            **trace_style(model) | {"mode": "lines+markers"},  # only a marker can be clicked
        )
    cuts = curves.drop_duplicates("cut")
    figure.add_bar(
        x=cuts["cut"],
        y=cuts["impressions"],
        text=[
            f"{n:,}" + (f"<br>{why}" if why else "") for n, why in zip(cuts["impressions"], cuts["reason"], strict=True)
        ],
        textposition="outside",
        cliponaxis=False,
        marker={"color": GRAY, "opacity": 0.5},
        name="impressions",
        hovertemplate="%{y:,}",
        showlegend=False,
        row=2,
        col=1,
    )
    figure.update_yaxes(title="AUC", row=1)
    figure.update_yaxes(
        title="impressions",
        range=[0, 1.35 * cuts["impressions"].max()],
        showticklabels=False,
        showgrid=False,
        row=2,
    )
    figure.update_xaxes(type="category")
    figure.update_xaxes(title=f"{by} frequency in the earlier period, as a share of the most frequent {by}'s", row=2)
    title = f"Cumulative AUC by {by} frequency" + _SIMULATED * simulated
    return finish(figure, title, 420).update_layout(hovermode="x unified")


def ranking(
    table: pd.DataFrame, title: str, column: str = "auc", x_title: str = "AUC", mark: float | None = None
) -> go.Figure:
    """One row a model, the highest on top. `mark` is the value that means no effect."""
    figure = go.Figure()
    for model, rows in table.sort_values(column).groupby("model", sort=False):
        style = trace_style(model) | {"mode": "markers", "marker_size": 12}
        figure.add_scatter(
            x=rows[column], y=[style["name"]], error_x=bars(rows, column), hovertemplate="%{x:.3f}", **style
        )
    if mark is not None:
        figure.add_scatter(x=[mark], y=[None], hoverinfo="skip").add_vline(mark, line_color=GRAY)
    figure.update_xaxes(title=f"{x_title}, with its 95% interval").update_yaxes(automargin=True)
    return finish(figure, title, 150 + 30 * len(table)).update_layout(showlegend=False)


def reliability(table: pd.DataFrame, simulated: bool = False) -> go.Figure:
    """From `Scored.reliability`. A calibrated model lies on the diagonal."""
    seen = table[table["observed"] > 0]
    span = [seen[["predicted", "observed"]].min(axis=None), seen[["predicted", "observed"]].max(axis=None)]
    figure = go.Figure(go.Scatter(x=span, y=span, mode="lines", name="calibrated", line={"color": GRAY, "width": 1}))
    for model, rows in seen[~seen["model"].map(is_reference).astype(bool)].groupby("model", sort=False):
        errors = bars(rows, "observed") | {"thickness": 0.6, "width": 0}
        style = trace_style(model) | {"line_width": 1.2}
        figure.add_scatter(
            x=rows["predicted"], y=rows["observed"], error_y=errors, hovertemplate="%{x:.3f}, %{y:.3f}", **style
        )
    axis = {"type": "log", "dtick": "D2", "tickformat": "~%"}
    figure.update_xaxes(title="predicted click rate, in ten bins", **axis).update_yaxes(
        title="observed click rate", **axis
    )
    return finish(figure, "Reliability: predicted against observed" + _SIMULATED * simulated, 440)


def segments(table: pd.DataFrame, simulated: bool = False) -> go.Figure:
    return lines(
        table, "segment", "by", "AUC on the tail, torso and head" + _SIMULATED * simulated, "frequency", "AUC", "auc"
    )


def positions(table: pd.DataFrame, simulated: bool = False) -> go.Figure:
    rows = table[table["model"] != "position alone"]
    return lines(rows, "position", None, "AUC within each position" + _SIMULATED * simulated, "position", "AUC", "auc")


def term_ratios(terms: pd.DataFrame, simulated: bool = False) -> go.Figure:
    """From `evaluation.terms`."""
    figure, terms = go.Figure(), terms.sort_values("ratio").reset_index(drop=True)
    for review, rows in terms.groupby("review"):
        shade, symbol = {"more": (BLUE, "triangle-right"), "fewe": (RED, "triangle-left")}.get(
            review[:4], (GRAY, "circle")
        )
        marker = {"color": shade, "symbol": symbol, "size": 11}
        figure.add_scatter(
            x=rows["ratio"],
            y=rows.index,
            error_x=bars(rows, "ratio"),
            mode="markers",
            marker=marker,
            name=review or "within chance",
        )
    figure.add_vline(1, line_color=GRAY).update_xaxes(title="clicks over expected clicks", rangemode="tozero")
    figure.update_yaxes(
        title="term", tickvals=terms.index, ticktext=[plain(t) for t in terms["term"]], automargin=True, zeroline=False
    )
    return finish(
        figure, "The terms with the most clicks at stake" + _SIMULATED * simulated, 150 + 22 * len(terms)
    ).update_layout(showlegend=True)


def importance(table: pd.DataFrame) -> go.Figure:
    figure = go.Figure(go.Bar(x=table["importance"], y=table["feature"], orientation="h", marker_color=BLUE))
    figure.update_xaxes(title="AUC lost when the feature is shuffled").update_yaxes(
        autorange="reversed", automargin=True
    )
    return finish(figure, "The relevance model's most important features", 360)


def serving(table: pd.DataFrame, budget_ms: float) -> go.Figure:
    figure = make_subplots(cols=2, shared_yaxes=True, horizontal_spacing=0.04)
    has_quantiles = "page_ms_99th" in table  # a stored result may hold only the mean
    page = "page_ms_median" if has_quantiles else "page_ms"
    costs = {"pairs_a_second": "pairs a second", page: "milliseconds for one page"}
    for col, (column, label) in enumerate(costs.items(), 1):
        for model, rows in table.groupby("model", sort=False):
            style = trace_style(model) | {
                "mode": "markers",
                "marker_size": 12,
                "showlegend": col == 1,
                "legendgroup": model,
            }
            if column == page and has_quantiles:
                style["error_x"] = {"array": rows["page_ms_99th"] - rows[page], "arrayminus": [0], "thickness": 1}
            figure.add_scatter(x=rows[column], y=rows["auc"], error_y=bars(rows, "auc"), row=1, col=col, **style)
        figure.update_xaxes(title=label, rangemode="tozero", col=col)
    figure.add_vline(budget_ms, line_dash="dot", line_color=GRAY, col=2)
    return finish(figure.update_yaxes(title="AUC", col=1), "What a model costs to serve", 470)
