"""A word among its neighbors, and as its n-grams."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lab.plotting.styles import color
from lab.plotting.theme import finish, plain

# Where a label may stand, as a shift of half its width and of its height. The first free one wins.
_SPOTS = {"top center": (0, 1), "bottom center": (0, -1), "middle right": (1.2, 0), "middle left": (-1.2, 0)}
_LETTER, _LINE = 0.0085, 0.05  # a label's size, as shares of the plot's width and height


def word_map(points: pd.DataFrame, model: str) -> go.Figure:
    """From `evaluation.words.maps`, whose first row is the word itself."""
    words, first, solid = [plain(word) for word in points["word"]], np.arange(len(points)) == 0, "z" in points
    spots = ["top center"] * len(words) if solid else _label_spots(points)
    labels = [word if spot else "" for word, spot in zip(words, spots, strict=True)]
    trace = {
        "mode": "markers+text",
        "text": [f"<b>{labels[0]}</b>", *labels[1:]],
        "textposition": [spot or "top center" for spot in spots],
        "hovertext": [f"{word}: cosine {cosine:.2f}" for word, cosine in zip(words, points["similarity"], strict=True)],
        "hoverinfo": "text",
        "marker": {
            "color": color(model),
            "size": np.where(first, 18, 8),
            "symbol": np.where(first, "diamond", "circle"),
        },
    } | {axis: points[axis] for axis in "xyz" if axis in points}
    figure, titles = (
        go.Figure(go.Scatter3d(trace) if solid else go.Scatter(trace, cliponaxis=False)),
        points.attrs["axes"],
    )
    if solid:
        scene = {
            f"{a}axis": {"title": t.split(" (")[0], "showticklabels": False} for a, t in zip("xyz", titles, strict=True)
        }
        figure.update_layout(scene=scene | {"aspectratio": {"x": 2, "y": 2, "z": 1}, "camera": {"eye": {"z": 0.5}}})
    for axis, title in zip("" if solid else "xy", titles, strict=False):
        margin, ticks = 0.09 * (np.ptp(points[axis]) or 1), "explained" not in points.attrs
        style: dict[str, object] = {
            "title": plain(title),
            "range": [points[axis].min() - margin, points[axis].max() + margin],
        }
        style |= {"showticklabels": ticks, "zeroline": ticks, "showgrid": False, "showline": True, "mirror": True}
        figure.update_layout({f"{axis}axis": style})
    return finish(figure, f"“{words[0]}” and its {len(words) - 1} nearest words in {plain(model)}", 420)


def ngram_shares(parts: pd.DataFrame, word: str, model: str) -> go.Figure:
    """From `evaluation.words.parts`."""
    figure = go.Figure(go.Bar(y=parts["share"], marker_color=color(model), hovertemplate="%{y:.1%}<extra></extra>"))
    ticks = {"tickvals": list(range(len(parts))), "ticktext": [plain(part) for part in parts["part"]]}
    figure.update_xaxes(title="n-gram", automargin=True, **ticks).update_yaxes(
        title="share of the vector", tickformat=".0%"
    )
    return finish(figure, f"What “{plain(word)}” is made of in {plain(model)}", 380)


def _label_spots(points: pd.DataFrame) -> list[str | None]:
    """A free spot for each label, the nearest words first. A word with none shows on hover only."""
    x, y = ((points[axis] / (1.18 * (np.ptp(points[axis]) or 1))).tolist() for axis in "xy")
    taken = [(px, py, 0.004, 0.01) for px, py in zip(x, y, strict=True)]  # boxes: center and half size
    spots: list[str | None] = []
    for i, word in enumerate(points["word"]):
        width, height = _LETTER * len(word) / 2, _LINE / 2
        boxes = {
            spot: (x[i] + dx * width, y[i] + dy * 1.5 * height, width, height) for spot, (dx, dy) in _SPOTS.items()
        }
        others = taken[:i] + taken[i + 1 :]
        free = (
            spot
            for spot, (bx, by, w, h) in boxes.items()
            if all(abs(bx - ox) > w + ow or abs(by - oy) > h + oh for ox, oy, ow, oh in others)
        )
        spots.append(spot := next(free, None if i else "top center"))
        if spot:
            taken.append(boxes[spot])
    return spots
