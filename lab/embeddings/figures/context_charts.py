"""Figures for the tables of `evaluation.contexts`."""

import pandas as pd
import plotly.graph_objects as go

from lab.plotting.styles import BLUE, GRAY, RED, SKY
from lab.plotting.theme import finish, plain


def offsets(shares: pd.DataFrame) -> go.Figure:
    """The closed form as bars, and what was counted as markers on them."""
    (name, exact), *counted = shares.groupby("source", sort=False)
    figure = go.Figure(go.Bar(x=exact["offset"], y=exact["share"], name=name, marker={"color": SKY, "opacity": 0.6}))
    for (name, rows), color, symbol in zip(counted, (BLUE, RED), ("circle", "x"), strict=True):
        marker = {"color": color, "symbol": symbol, "size": 10}
        figure.add_scatter(x=rows["offset"], y=rows["share"], name=name, mode="markers", marker=marker)
    figure.update_xaxes(title="offset i from the center word", dtick=1).update_yaxes(title="share of the pairs, b(i)")
    return finish(figure, "Which contexts word2vec samples", 380)


def sentence_weights(weights: pd.DataFrame) -> go.Figure:
    """A row a center word, and in it each context's weight."""
    grid = weights.pivot(index="center_place", columns="context_place", values="weight")
    words = [plain(word) for word in weights.groupby("center_place")["center"].first()]
    reach = max(0.1, (weights["weight"] - 1).abs().max())
    figure = go.Figure(
        go.Heatmap(
            z=grid,
            zmin=1 - reach,
            zmax=1 + reach,
            colorscale=[BLUE, "#F2F2F2", RED],
            colorbar={"title": "min(s, π/b)"},
            text=grid.map(lambda weight: "" if pd.isna(weight) else f"{weight:.1f}"),
            texttemplate="%{text}",
            hovertemplate="weight %{z:.2f}<extra></extra>",
            hoverongaps=False,
            xgap=1,
            ygap=1,
        )
    )
    axis = {"tickvals": list(range(len(words))), "ticktext": words, "showgrid": False, "zeroline": False}
    figure.update_xaxes(title="context", side="top", linecolor=GRAY, automargin=True, **axis)
    figure.update_yaxes(title="center word", autorange="reversed", automargin=True, **axis)
    return finish(
        figure, "The learned policy's weight on each context, our reconstruction", 150 + 20 * len(words)
    ).update_layout(margin={"t": 95, "b": 5}, title={"y": 0.98, "yanchor": "top"})
