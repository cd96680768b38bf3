"""MRR and coverage by k."""

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from lab.plotting.theme import bars, finish, trace_style


def by_k(summary: pd.DataFrame) -> go.Figure:
    """From `evaluation.neighborhoods.summarize`: MRR beside coverage, a line a model, with 95% intervals."""
    figure = make_subplots(cols=2, horizontal_spacing=0.09)
    for column, metric in enumerate(("MRR", "coverage"), 1):
        for model, rows in summary[summary["metric"] == metric].groupby("model", sort=False):
            figure.add_scatter(
                x=rows["k"],
                y=rows["value"],
                error_y=bars(rows, "value"),
                legendgroup=model,
                showlegend=column == 1,
                hovertemplate=f"{metric}@%{{x}}: %{{y:.3f}}",
                row=1,
                col=column,
                **trace_style(model) | {"mode": "lines+markers"},  # only a marker can be clicked
            )
        figure.update_yaxes(title=f"{metric}@k", range=[-0.03, 1.03], col=column)
    figure.update_xaxes(title="k (neighbors looked at)", type="log", tickvals=summary["k"].unique())
    return finish(figure, f"How near {summary['scored'].iloc[0]:,} real misspellings lie to their corrections", 380)
