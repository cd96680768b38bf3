"""MRR and coverage by k."""

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from lab.plotting.theme import bars, finish, trace_style

SPREAD = 0.7  # of the way from one k to the next, over which the models' points stand side by side


def by_k(summary: pd.DataFrame) -> go.Figure:
    """From `benchmarks.neighborhoods.summarize`: MRR beside coverage, a line a model, with 95% intervals.

    Each model is shifted a little along k, so that equal scores do not hide each other.
    """
    ks = summary["k"].unique().tolist()
    models = summary["model"].unique().tolist()
    figure = make_subplots(cols=2, horizontal_spacing=0.09)
    for column, metric in enumerate(("MRR", "coverage"), 1):
        for model, rows in summary[summary["metric"] == metric].groupby("model", sort=False):
            shift = SPREAD * ((models.index(model) + 0.5) / len(models) - 0.5)
            figure.add_scatter(
                x=[ks.index(k) + shift for k in rows["k"]],
                text=rows["k"].astype(str),
                y=rows["value"],
                error_y=bars(rows, "value"),
                legendgroup=model,
                showlegend=column == 1,
                hovertemplate=f"{metric}@%{{text}}: %{{y:.3f}}",
                row=1,
                col=column,
                **trace_style(model) | {"mode": "lines+markers"},  # only a marker can be clicked
            )
        figure.update_yaxes(title=f"{metric}@k", range=[-0.03, 1.03], col=column)
    figure.update_xaxes(title="k (neighbors looked at)", tickvals=list(range(len(ks))), ticktext=ks, zeroline=False)
    return finish(figure, f"How near {summary['scored'].iloc[0]:,} real misspellings lie to their corrections", 380)
