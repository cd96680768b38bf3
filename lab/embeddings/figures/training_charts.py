"""One gradient step, drawn in two dimensions; and a loss as it falls."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lab.plotting.styles import BLUE, GRAY, GREEN, ORANGE, RED
from lab.plotting.theme import finish, plain, trace_style


def gradient_step(vectors: Mapping[str, tuple[np.ndarray, np.ndarray]], title: str) -> go.Figure:
    """Each named vector before the step, and its move."""
    figure = go.Figure()
    for (name, (before, move)), color in zip(vectors.items(), (BLUE, GREEN, RED, ORANGE), strict=False):
        x, y = np.array([np.zeros(2), before]).T
        figure.add_scatter(x=x, y=y, name=plain(name), line={"color": color, "width": 2}, marker={"size": [0, 10]})
        start, end = (
            {f"{a}x": p[0], f"{a}y": p[1], f"{a}xref": "x", f"{a}yref": "y"}
            for a, p in (("a", before), ("", before + move))
        )
        figure.add_annotation(**start, **end, arrowhead=2, arrowwidth=2.5, arrowcolor=color)
    axis = {"range": [-1.6, 1.6], "zerolinecolor": GRAY, "constrain": "domain"}
    figure.update_xaxes(title="first dimension", **axis).update_yaxes(title="second dimension", scaleanchor="x", **axis)
    return finish(figure, title, 440)


def falling_loss(losses: pd.DataFrame, x_title: str) -> go.Figure:
    """A line for each column, over the index."""
    figure = go.Figure()
    for name, loss in losses.items():
        figure.add_scatter(x=losses.index, y=loss, **trace_style(name) | {"mode": "lines"})
    figure.update_xaxes(title=x_title).update_yaxes(title="loss per context")
    return finish(figure, "The training loss", 340)
