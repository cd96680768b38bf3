"""The small chart of a finding."""

import pandas as pd
import plotly.graph_objects as go

from lab.plotting.styles import GRAY, color
from lab.plotting.theme import plain

_ROW = 38  # pixels


def small_bars(bars: pd.DataFrame) -> go.Figure:
    """From `findings.findings`. The bars start at zero, and the first is the model that the finding is about."""
    colors = [color(bars["model"].iloc[0])] + [GRAY] * (len(bars) - 1)
    figure = go.Figure(
        go.Bar(
            x=bars["value"],
            y=bars.index,
            orientation="h",
            width=0.36,
            marker_color=colors,
            text=bars["text"],
            textposition="outside",
            textfont_size=14,
            constraintext="none",
            cliponaxis=False,
            hoverinfo="skip",
        )
    )
    for row, label in enumerate(bars["label"]):
        figure.add_annotation(
            x=0, y=row - 0.15, text=plain(label), xanchor="left", yanchor="bottom", showarrow=False, borderpad=0
        )
    figure.update_annotations(font_size=13)
    figure.update_xaxes(visible=False, fixedrange=True, range=[0, 1.3 * bars["value"].max()])
    figure.update_yaxes(visible=False, fixedrange=True, range=[len(bars) - 0.7, -0.7])
    return figure.update_layout(height=_ROW * len(bars), margin={"l": 0, "r": 0, "t": 0, "b": 0})
