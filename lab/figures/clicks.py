"""Cumulative AUC by frequency, over the impressions behind each point."""

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from lab.figures.theme import GRAY, finish, trace_style


def cumulative_auc(curves: pd.DataFrame, by: str, *, simulated: bool) -> go.Figure:
    """From `evaluation.clicks.cumulative_auc`. A cut without an AUC is a gap, and its bar says why."""
    curves = curves[curves["by"] == by]
    figure = make_subplots(rows=2, shared_xaxes=True, row_heights=[0.76, 0.24], vertical_spacing=0.04)
    for model, rows in curves.groupby("model", sort=False):
        figure.add_scatter(x=rows["cut"], y=rows["auc"], hovertemplate="%{y:.3f}", row=1, col=1, **trace_style(model))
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
    title = f"Cumulative AUC by {by} frequency" + (" (simulated clicks)" if simulated else "")
    return finish(figure, title, 450).update_layout(hovermode="x unified")
