"""A word among its neighbors and as its n-grams, and how far two models agree on neighbors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from lab.plotting.styles import GRAY, GREEN, color
from lab.plotting.theme import finish, plain

CORRECTION_MARK = "✓"

# Where a label may stand, as a shift of half its width and of its height. The first free one wins.
_SPOTS = {"top center": (0, 1), "bottom center": (0, -1), "middle right": (1.2, 0), "middle left": (-1.2, 0)}
_LETTER, _LINE = 0.0085, 0.05  # a label's size, as shares of the plot's width and height


def neighbor_bars(table: pd.DataFrame, models: Sequence[str], title: str) -> go.Figure:
    """A panel for each model, with a bar for each of its rows' `word` and `similarity`."""
    spacing = 0.4 / len(models)
    figure = make_subplots(cols=len(models), subplot_titles=list(map(plain, models)), horizontal_spacing=spacing)
    longest = 1
    for column, model in enumerate(models, 1):
        rows = table[table["model"] == model]
        longest = max(longest, len(rows))
        marks = rows.get("is_correction", [False] * len(rows))
        words = [f"{CORRECTION_MARK} " * mark + plain(word) for word, mark in zip(rows["word"], marks, strict=True)]
        bars = go.Bar(x=rows["similarity"], orientation="h", marker_color=color(model), texttemplate="%{x:.2f}")
        figure.add_trace(bars.update(hoverinfo="skip", showlegend=False), 1, column)
        figure.update_yaxes(tickvals=list(range(len(rows))), ticktext=words, automargin=True, col=column)
        if rows.empty:
            figure.add_annotation(text="no vector", x=0.5, y=0, showarrow=False, row=1, col=column)
    figure.update_xaxes(title="cosine", range=[min([0, *table["similarity"]]), 1], tickvals=[0, 0.5, 1])
    figure.update_yaxes(range=[longest - 0.5, -0.5], showgrid=False, zeroline=False)
    return finish(figure, plain(title), 150 + 26 * longest).update_layout(margin_t=80)


def shared_neighbors(counted: pd.DataFrame, first: str, second: str, k: int) -> go.Figure:
    """From `exploring.disagreements`: how many words share none of their k neighbors, how many one, and so on."""
    words = counted.groupby("shared")["word"]
    examples = words.agg(lambda some: plain(", ".join(some.head(5))))
    hover = "%{y:,} words, such as %{customdata}<extra></extra>"
    bars = go.Bar(x=examples.index, y=words.size(), customdata=examples, hovertemplate=hover, marker_color=GRAY)
    figure = go.Figure(bars).update_yaxes(title="words")
    figure.update_xaxes(title=f"neighbors that both models list, of {k}", dtick=1, range=[-0.5, k + 0.5])
    return finish(figure, plain(f"How far {first} and {second} agree on {len(counted):,} frequent words"), 280)


def word_map(points: pd.DataFrame, model: str, correction: str | None = None) -> go.Figure:
    """From `exploring.maps`. If the points have a `similarity`, the first is a word and the rest are its neighbors.

    A misspelling often lies right on its `correction`, so its marker is hollow and both are always labelled.
    """
    has_center = "similarity" in points
    is_center = (np.arange(len(points)) == 0) & has_center
    is_correction = (points["word"] == correction).to_numpy()
    words = [plain(word) for word in points["word"]]
    fixed = dict.fromkeys(np.flatnonzero(is_center).tolist(), "top center")
    fixed |= dict.fromkeys(np.flatnonzero(is_correction).tolist(), "bottom center")
    spots = [fixed.get(i, "top center") for i in range(len(words))] if "z" in points else _label_spots(points, fixed)
    labels = [word if spot else "" for word, spot in zip(words, spots, strict=True)]
    for i in fixed:
        labels[i] = f"<b>{CORRECTION_MARK} {words[i]}</b>" if is_correction[i] else f"<b>{words[i]}</b>"
    hovers = words
    title = f"{len(words):,} words in {plain(model)}"
    if has_center:
        hovers = [f"{word}: cosine {cosine:.2f}" for word, cosine in zip(words, points["similarity"], strict=True)]
        title = f"“{words[0]}” and its {len(words) - 1} nearest words in {plain(model)}"
    trace = {
        "mode": "markers+text",
        "text": labels,
        "textposition": [spot or "top center" for spot in spots],
        "hovertext": hovers,
        "hoverinfo": "text",
        "marker": {
            "color": color(model),
            "opacity": 0.9,
            "size": np.where(is_center, 18, 8),
            "symbol": np.where(is_center, "diamond-open", "circle"),
            "line": {"width": np.where(is_center, 2, 0) if "z" not in points else 2},
        },
    } | {axis: points[axis] for axis in "xyz" if axis in points}
    if "z" in points:
        return finish(_in_space(trace, points), title, 420)
    figure = _on_a_plane(trace, points)
    for i in np.flatnonzero(is_correction).tolist():  # Its label gets a background, since other dots crowd there.
        look = {"bgcolor": GREEN, "font": {"color": "white"}, "showarrow": False, "yanchor": "top", "yshift": -12}
        figure.add_annotation(x=points["x"].iloc[i], y=points["y"].iloc[i], text=labels[i], **look)
        figure.update_traces(text=[*labels[:i], "", *labels[i + 1 :]])
    return finish(figure, title, 420)


def _in_space(trace: dict[str, object], points: pd.DataFrame) -> go.Figure:
    titles = zip("xyz", points.attrs["axes"], strict=True)
    scene = {f"{axis}axis": {"title": title.split(" (")[0], "showticklabels": False} for axis, title in titles}
    view = {"aspectratio": {"x": 2, "y": 2, "z": 1}, "camera": {"eye": {"z": 0.5}}}
    return go.Figure(go.Scatter3d(trace)).update_layout(scene=scene | view)


def _on_a_plane(trace: dict[str, object], points: pd.DataFrame) -> go.Figure:
    figure = go.Figure(go.Scatter(trace, cliponaxis=False))
    has_units = "explained" not in points.attrs
    for axis, title in zip("xy", points.attrs["axes"], strict=True):
        margin = 0.09 * (np.ptp(points[axis]) or 1)
        span = {"title": plain(title), "range": [points[axis].min() - margin, points[axis].max() + margin]}
        style = {
            "showticklabels": has_units,
            "zeroline": has_units,
            "showgrid": False,
            "showline": True,
            "mirror": True,
        }
        figure.update_layout({f"{axis}axis": span | style})
    return figure


def ngram_shares(parts: pd.DataFrame, word: str, model: str) -> go.Figure:
    """From `exploring.ngram_parts`."""
    figure = go.Figure(go.Bar(y=parts["share"], marker_color=color(model), hovertemplate="%{y:.1%}<extra></extra>"))
    ticks = {"tickvals": list(range(len(parts))), "ticktext": [plain(part) for part in parts["part"]]}
    figure.update_xaxes(title="n-gram", automargin=True, **ticks).update_yaxes(
        title="share of the vector", tickformat=".0%"
    )
    return finish(figure, f"What “{plain(word)}” is made of in {plain(model)}", 380)


def _label_spots(points: pd.DataFrame, fixed: dict[int, str]) -> list[str | None]:
    """A free spot for each label but the `fixed` ones, the first words first. A word with none shows on hover only."""
    x, y = ((points[axis] / (1.18 * (np.ptp(points[axis]) or 1))).tolist() for axis in "xy")
    words = points["word"].tolist()

    def box(i: int, spot: str) -> tuple[float, float, float, float]:
        """A label's center and half size."""
        width = _LETTER * (len(words[i]) + 3 * (i in fixed)) / 2
        height = _LINE / 2 * (1.5 if i in fixed else 1)
        dx, dy = _SPOTS[spot]
        return x[i] + dx * width, y[i] + dy * 1.5 * height, width, height

    def is_free(i: int, spot: str) -> bool:
        bx, by, w, h = box(i, spot)
        others = taken[:i] + taken[i + 1 :]
        return all(abs(bx - ox) > w + ow or abs(by - oy) > h + oh for ox, oy, ow, oh in others)

    taken = [(px, py, 0.004, 0.01) for px, py in zip(x, y, strict=True)]
    taken += [box(i, spot) for i, spot in fixed.items()]
    spots = []
    for i in range(len(words)):
        spot = fixed.get(i) or next((spot for spot in _SPOTS if is_free(i, spot)), None)
        spots.append(spot)
        if spot:
            taken.append(box(i, spot))
    return spots
