"""One look for all figures, and one color and marker a model everywhere."""

import html
import zlib
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from lab.ctr.settings import title_of

# Okabe and Ito's palette, which color-blind viewers can tell apart; the markers differ as well.
BLUE, SKY, GREEN, ORANGE, RED, PINK, GRAY = (
    "#0072B2",
    "#56B4E9",
    "#009E73",
    "#E69F00",
    "#D55E00",
    "#CC79A7",
    "#888888",
)
_STYLES = {
    "subword": (BLUE, "circle"),
    "moe": (RED, "diamond"),
    "fasttext": (SKY, "square"),
    "skipgram": (GREEN, "triangle-up"),
    "word2vec-pi": ("#7B52AB", "pentagon"),
    "word2vec": (ORANGE, "triangle-down"),
    "word2vec-cbow": ("#8C6D31", "cross"),
    "retrofit": (PINK, "star"),
    "transformer": (ORANGE, "hexagram"),
    "deep-word-pos": (BLUE, "circle"),
    "deep-word": (SKY, "circle-open"),
    "deep-char-pos": (RED, "diamond"),
    "deep-char": (ORANGE, "diamond-open"),
    "felr": (GREEN, "square"),
    "search2vec": (PINK, "triangle-up"),
    "production": ("#7B52AB", "star"),
    "dcp": (ORANGE, "x-open"),
    "dwp": (SKY, "cross-open"),
    "dcpp": (RED, "x"),
    "dwpp": (BLUE, "cross"),
    "A/B": (BLUE, "circle"),
    "A/A": (GRAY, "circle-open"),
}
_STYLES |= {
    "fixed policy": _STYLES["skipgram"],
    "learned policy": _STYLES["word2vec-pi"],
    "harmonic window": (BLUE, "square"),
    "harmonic offsets": (BLUE, "square"),
    "uniform offsets": (RED, "circle"),
    "moe, α 0.01": ("#F0B07A", "diamond-open"),
    "moe, α 0.25": ("#A84300", "diamond-tall"),
    "moe, α 0.5": ("#7A3B2E", "diamond-wide"),
}
REFERENCES = {"ceiling": "dash", "edit distance": "dash", "position alone": "dot", "no-text": "dot"}


def plain(text: str) -> str:
    """Somebody's text for plotly, which would read tags and `$…$` in it."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def color(model: str) -> str:
    return _style(model)[0]


def _style(model: str) -> tuple[str, str]:
    styles, (base, *options) = list(_STYLES.values()), model.split(", ")
    if model not in _STYLES and base in _STYLES:  # a variant has its model's color
        return _STYLES[base][0], ("hexagram-open", "hexagram")[len(options) > 1]
    return _STYLES.get(model) or (styles[zlib.crc32(model.encode()) % 7][0], "hexagon-open")


def trace_style(model: str) -> dict[str, Any]:
    """The name, line and markers of a model's curve. References are gray and broken."""
    name = plain(title_of(model))
    if model in REFERENCES:
        return {
            "name": name,
            "mode": "lines",
            "line": {"color": GRAY, "dash": REFERENCES[model], "width": 2.5},
            "marker": {"color": GRAY, "symbol": "x", "size": 9},
        }
    shade, symbol = _style(model)
    return {
        "name": name,
        "mode": "lines+markers",
        "line": {"color": shade, "width": 2.5},
        "marker": {"color": shade, "symbol": symbol, "size": 9},
    }


def bars(rows: pd.DataFrame, column: str) -> dict[str, Any]:
    """Error bars for a column's interval, which is `COLUMN_low` to `COLUMN_high`, or else `low` to `high`."""
    prefix = f"{column}_" if f"{column}_low" in rows else ""
    value, low, high = rows[column], rows[f"{prefix}low"], rows[f"{prefix}high"]
    return {"array": high - value, "arrayminus": value - low, "thickness": 1.2, "width": 3}


def finish(figure: go.Figure, title: str, height: int) -> go.Figure:
    return figure.update_layout(
        template="plotly_white",
        title={"text": title, "font": {"size": 17}, "x": 0, "xref": "paper"},
        height=height,
        font={"size": 14},
        legend={"font": {"size": 14}},
        margin={"l": 70, "r": 20, "t": 50, "b": 50},
    )
