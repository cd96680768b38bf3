"""How a model or a result shows itself in a notebook."""

from collections.abc import Mapping
from html import escape

import pandas as pd

_CELL = '<td style="text-align:left">{}</td>'


def summary_html(title: str, facts: Mapping[str, object], table: pd.DataFrame | None = None, hint: str = "") -> str:
    """A title, a line for each fact, maybe a table, and a hint at what to call next. Users' text stays text."""
    rows = [_CELL.format(f"<b>{escape(name)}</b>") + _CELL.format(escape(str(value))) for name, value in facts.items()]
    parts = [f"<p><b>{escape(title)}</b></p>", "<table>", *(f"<tr>{row}</tr>" for row in rows), "</table>"]
    if table is not None:
        parts.append(table.to_html(index=False, border=0, justify="left"))
    if hint:
        parts.append(f"<p><code>{escape(hint)}</code></p>")
    # These classes keep Jupyter from reading the text between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
