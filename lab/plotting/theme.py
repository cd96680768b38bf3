"""One look for all figures."""

import html
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from lab.plotting.styles import GRAY, style_of, title_of


def plain(text: str) -> str:
    """Somebody's text for plotly, which would read tags and `$…$` in it."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def trace_style(model: str) -> dict[str, Any]:
    """The name, line and markers of a model's curve. References are gray and broken."""
    name = plain(title_of(model))
    style = style_of(model)
    if style.dash:
        return {
            "name": name,
            "mode": "lines",
            "line": {"color": GRAY, "dash": style.dash, "width": 2.5},
            "marker": {"color": GRAY, "symbol": "x", "size": 9},
        }
    return {
        "name": name,
        "mode": "lines+markers",
        "line": {"color": style.color, "width": 2.5},
        "marker": {"color": style.color, "symbol": style.marker, "size": 9},
    }


def bars(rows: pd.DataFrame, column: str) -> dict[str, Any]:
    """Error bars for a column's interval, which is `COLUMN_low` to `COLUMN_high`, or else `low` to `high`."""
    prefix = f"{column}_" if f"{column}_low" in rows else ""
    above = rows[f"{prefix}high"] - rows[column]
    below = rows[column] - rows[f"{prefix}low"]
    return {"array": above, "arrayminus": below, "thickness": 1.2, "width": 3}


def finish(figure: go.Figure, title: str, height: int) -> go.Figure:
    return figure.update_layout(
        template="plotly_white",
        title={"text": title, "font": {"size": 17}, "x": 0, "xref": "paper"},
        height=height,
        font={"size": 14},
        legend={"font": {"size": 14}},
        margin={"l": 70, "r": 20, "t": 50, "b": 50},
    )
