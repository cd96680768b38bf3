"""Figures for tables of models with values and differences. Every bar is a 95% interval."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from lab.plotting.styles import GRAY
from lab.plotting.theme import bars, finish, trace_style

_SIDE_BY_SIDE = 5


def _panels(table: pd.DataFrame, by: str | None, **options: Any) -> tuple[go.Figure, list[tuple[pd.DataFrame, Any]]]:
    """A panel for each value of `by`: its rows, and its place."""
    groups = list(table.groupby(by, sort=False)) if by else [("", table)]
    columns = min(len(groups), _SIDE_BY_SIDE)
    titles = [str(name) for name, _ in groups]
    figure = make_subplots(-(-len(groups) // columns), columns, subplot_titles=titles if by else None, **options)
    figure.update_annotations(font_size=14)
    return figure, [(rows, {"row": i // columns + 1, "col": i % columns + 1}) for i, (_, rows) in enumerate(groups)]


def _finish(figure: go.Figure, title: str, height: int) -> go.Figure:
    named = set()
    for trace in figure.data:
        trace.update(legendgroup=trace.name, showlegend=trace.name not in named)
        named.add(trace.name)
    figure.update_xaxes(automargin=True).update_yaxes(automargin=True)
    return finish(figure, title, height).update_layout(margin_t=80)


def differences(table: pd.DataFrame, rows: str, title: str, x_title: str, panels: str | None = None) -> go.Figure:
    """Each model's difference from the reference, in a row for each value of the column `rows`."""
    table = table[table["model"] != table["against"]]
    figure, parts = _panels(table, panels, shared_yaxes=True, horizontal_spacing=0.05)
    labels, models = table[rows].unique().tolist(), table["model"].unique().tolist()
    for part, place in parts:
        for model, found in part.groupby("model", sort=False):
            shift = 0.6 * ((models.index(model) + 0.5) / len(models) - 0.5)
            figure.add_scatter(
                x=found["difference"],
                y=found[rows].map(labels.index) + shift,
                error_x=bars(found, "difference"),
                hovertext=found["verdict"],
                hovertemplate="%{x:+.3f}: %{hovertext}",
                **trace_style(model) | {"mode": "markers"},
                **place,
            )
        figure.update_xaxes(title=x_title, zeroline=True, zerolinecolor=GRAY, zerolinewidth=1.5, **place)
    figure.update_xaxes(rangemode="tozero")
    ticks = {"tickvals": list(range(len(labels))), "ticktext": labels, "range": [len(labels) - 0.5, -0.5]}
    figure.update_yaxes(zeroline=False, showgrid=False, **ticks).update_yaxes(title=rows, col=1)
    return _finish(figure, title, 200 + max(120, len(labels) * (14 + 11 * len(models))))


def curves(
    table: pd.DataFrame, x: str, panels: str | None, title: str, x_title: str, y_title: str, column: str = "value"
) -> go.Figure:
    """A line a model along `x`, whose values stand evenly apart."""
    figure, parts = _panels(table, panels, shared_yaxes=True, horizontal_spacing=0.04)
    for part, place in parts:
        for model, rows in part.groupby("model", sort=False):
            figure.add_scatter(
                x=[value if isinstance(value, str) else f"{value:g}" for value in rows[x]],
                y=rows[column],
                error_y=bars(rows, column),
                hovertemplate="%{y:.3f}",
                **trace_style(model),
                **place,
            )
    figure.update_xaxes(title=x_title, type="category").update_yaxes(title=y_title, col=1)
    if len(parts) > 1 and table[x].nunique() > 6:
        figure.update_xaxes(tickangle=45)
    if column in ("difference", "gain"):
        figure.update_yaxes(zeroline=True, zerolinecolor=GRAY, zerolinewidth=1.5)
    return _finish(figure, title, 100 + 320 * parts[-1][1]["row"]).update_layout(hovermode="x unified")


def trade_off(table: pd.DataFrame) -> go.Figure:
    """From `experiments.chapter4.robustness`: its first measure upward, against its second."""
    (y_title, robust), (x_title, clean) = table.groupby("measure", sort=False)
    figure = go.Figure()
    for model in robust["model"]:
        x, y = (rows[rows["model"] == model] for rows in (clean, robust))
        figure.add_scatter(
            x=x["value"],
            y=y["value"],
            error_x=bars(x, "value") | {"thickness": 0.6},
            error_y=bars(y, "value"),
            hovertemplate="ρ %{x:.3f}, MRR %{y:.3f}",
            **trace_style(model) | {"mode": "markers", "marker_size": 13},
        )
    figure.update_xaxes(title=f"correctly spelled words: {x_title}")
    figure.update_yaxes(title=f"misspellings: {y_title}", range=[-0.05, 1])
    return finish(figure, "Robustness against clean quality: up and right is better", 440)


def counts(table: pd.DataFrame, x: str, y: str, panels: str, title: str, groups: str | None = None) -> go.Figure:
    """Plain bars, with a color for each value of `groups`."""
    figure, parts = _panels(table, panels, shared_yaxes=True, horizontal_spacing=0.04)
    shades = ("#56B4E9", "#0072B2", "#D55E00", "#E69F00")
    for part, place in parts:
        for i, (name, rows) in enumerate(part.groupby(groups) if groups else [("", part)]):
            label = f"{groups} = {name:g}" if groups else y
            figure.add_bar(x=rows[x], y=rows[y], name=label, marker_color=shades[i % 4], **place)
    figure.update_xaxes(title=x).update_yaxes(title=y, col=1)
    return _finish(figure, title, 380).update_layout(showlegend=bool(groups))
