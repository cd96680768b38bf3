"""A map as a plotly figure, for a notebook or a slide."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from lab.embeddings.maps.looks import ASTRAY, BOTH_ASTRAY, ON_WORD, cluster_colors, shown
from lab.embeddings.maps.typos import DRAWN, shares_on_word
from lab.plotting.theme import finish, plain

if TYPE_CHECKING:
    from lab.embeddings.maps.vector_map import VectorMap

_PLOT = np.array([660, 520])  # pixels, in a narrow notebook
_LINE = 15  # pixels
_LETTER = 7.5  # pixels
_FEW = 30  # So many points have room for their own labels.


def clusters_figure(found: VectorMap) -> go.Figure:
    places, clusters = found.places, found.clusters
    has_labels = len(places) <= _FEW
    figure = go.Figure()
    for cluster, color in zip(clusters.itertuples(), cluster_colors(clusters), strict=True):
        members = places[places["cluster"] == cluster.cluster]
        figure.add_scatter(
            x=members["x"].to_numpy(np.float32),
            y=members["y"].to_numpy(np.float32),
            text=[plain(shown(label, found.show_offensive)[:80]) for label in members["label"]],
            name=plain(cluster.name),
            mode="markers+text" if has_labels else "markers",
            textposition="top center",
            cliponaxis=False,
            marker={"color": color, "size": np.clip(300 / np.sqrt(len(places)), 2.5, 10), "opacity": 0.7},
            hovertemplate="%{text}<extra></extra>",
        )
    if not has_labels:
        _add_names(figure, clusters, np.ptp(places[["x", "y"]].to_numpy(), axis=0))
    return _finished(
        figure, found.title, f"The picture keeps {found.neighbors_kept:.0%} of the nearest neighbors.", 640
    )


def _add_names(figure: go.Figure, clusters: pd.DataFrame, extent: np.ndarray) -> None:
    """The largest cluster first. A name moves up or down to avoid an earlier one, and is left out if that fails."""
    taken: list[tuple[np.ndarray, np.ndarray]] = []
    for cluster in clusters.itertuples():
        words = cluster.name.split(", ")[:2]
        size = np.array([_LETTER * max(map(len, words)) + 8, _LINE * len(words) + 6])
        for shift in (0, _LINE, -_LINE, 2 * _LINE, -2 * _LINE):
            middle = np.array([cluster.x, cluster.y]) / extent.clip(1e-6) * _PLOT + [0, shift]
            if all((np.abs(middle - other) > (size + other_size) / 2).any() for other, other_size in taken):
                taken.append((middle, size))
                figure.add_annotation(
                    x=cluster.x,
                    y=cluster.y,
                    yshift=shift,
                    text="<br>".join(f"<b>{plain(word)}</b>" for word in words),
                    showarrow=False,
                    font={"size": 12, "color": "#1c2330"},
                    bgcolor="rgba(255,255,255,0.75)",
                )
                break


def typos_figure(found: VectorMap, typos: pd.DataFrame) -> go.Figure:
    shares = shares_on_word(typos)
    titles = [f"{plain(model)}: {share:.0%} land on their word" for model, share in shares.items()]
    figure = make_subplots(1, 2, subplot_titles=titles, horizontal_spacing=0.03)
    places = found.places.set_index("label")[["x", "y"]].astype(np.float32)
    is_on_word = typos["nearest"] == typos["correction"]
    either_lands = is_on_word.groupby([typos["misspelling"], typos["correction"]]).transform("any")
    colored = typos.assign(color=np.select([is_on_word, either_lands], [ON_WORD, ASTRAY], BOTH_ASTRAY))
    for column, model in enumerate(shares, 1):
        traces = [go.Scatter(x=places["x"], y=places["y"], mode="markers", marker={"color": "#e3e6ec", "size": 2.5})]
        drawn = colored[colored["model"] == model].head(DRAWN).dropna()
        for color in (BOTH_ASTRAY, ON_WORD, ASTRAY):
            traces += _typo_traces(drawn[drawn["color"] == color], places, color, found.show_offensive)
        figure.add_traces(traces, rows=1, cols=column)
    figure.update_traces(hoverinfo="text")
    how_to_read = "A line leads from a typo's nearest word to the word that was meant. Gray: both models miss it."
    return _finished(figure, found.title, how_to_read, 520).update_layout(margin_t=110)


def _typo_traces(typos: pd.DataFrame, places: pd.DataFrame, color: str, show_offensive: bool) -> list[go.Scatter]:
    landed = places.loc[typos["nearest"]].to_numpy()  # [typos, 2]
    meant = places.loc[typos["correction"]].to_numpy()  # [typos, 2]
    lines = np.stack([landed, meant, np.full_like(meant, np.nan)], axis=1).reshape(-1, 2)  # NaN lifts the pen.
    texts = [f"{typo.misspelling} ({typo.correction}) lands on {typo.nearest}" for typo in typos.itertuples()]
    texts = [plain(shown(text, show_offensive)) for text in texts]
    return [
        go.Scatter(x=lines[:, 0], y=lines[:, 1], mode="lines", line={"color": color, "width": 1}),
        go.Scatter(x=landed[:, 0], y=landed[:, 1], mode="markers", marker={"color": color, "size": 6}, text=texts),
    ]


def _finished(figure: go.Figure, title: str, subtitle: str, height: int) -> go.Figure:
    finish(figure, plain(title), height)
    figure.update_layout(showlegend=False, title_subtitle_text=subtitle, margin={"l": 20, "r": 20, "t": 80, "b": 20})
    return figure.update_xaxes(visible=False).update_yaxes(visible=False)
