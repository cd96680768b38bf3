"""A map of a word and its neighbors."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lab.figures.theme import color, finish, plain

# Where a label may stand, as a shift of half its width and of its height. The first free one wins.
_SPOTS = {"top center": (0, 1), "bottom center": (0, -1), "middle right": (1.2, 0), "middle left": (-1.2, 0)}
_LETTER, _LINE = 0.0085, 0.05  # a label's size, as shares of the plot's width and height


def word_map(points: pd.DataFrame, model: str) -> go.Figure:
    """From `evaluation.maps.neighborhood_map`, whose first row is the word itself."""
    words = [plain(word) for word in points["word"]]
    spots = _label_spots(points)
    first = np.arange(len(words)) == 0
    figure = go.Figure(
        go.Scatter(
            x=points["x"],
            y=points["y"],
            mode="markers+text",
            text=[
                ("" if spot is None else f"<b>{word}</b>" if i == 0 else word)
                for i, (word, spot) in enumerate(zip(words, spots, strict=True))
            ],
            textposition=[spot or "top center" for spot in spots],
            hovertext=[
                f"{word}: cosine {cosine:.2f}" for word, cosine in zip(words, points["similarity"], strict=True)
            ],
            hoverinfo="text",
            marker={
                "color": color(model),
                "size": np.where(first, 18, 8),
                "symbol": np.where(first, "star", "circle"),
            },
            cliponaxis=False,
        )
    )
    for axis, update, name, share in zip(
        "xy",
        (figure.update_xaxes, figure.update_yaxes),
        ("first", "second"),
        points.attrs["explained"],
        strict=True,
    ):
        margin = 0.09 * (np.ptp(points[axis]) or 1)
        span = [points[axis].min() - margin, points[axis].max() + margin]
        update(
            title=f"{name} component ({share:.0%} of the variance)",
            range=span,
            showticklabels=False,
            showgrid=False,
            zeroline=False,
            showline=True,
            mirror=True,
        )
    return finish(figure, f"“{words[0]}” and its {len(words) - 1} nearest words in {plain(model)}", 460)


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
