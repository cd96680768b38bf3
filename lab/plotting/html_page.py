"""A report as one HTML file that needs no network and prints on A4. Users' text stays text in it."""

from collections.abc import Iterable
from datetime import date
from html import escape
from importlib.metadata import version

import pandas as pd
import plotly.graph_objects as go
import regex
from plotly.offline import get_plotlyjs

_DIRECTION_MARKS = regex.compile(r"\p{Bidi_Control}")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}][^;,:.“”()<>&\n]*")
_STYLE = """
body {font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff}
body {max-width: 1120px; margin: 2rem auto; padding: 0 1rem} a {color: #0072B2}
h1 {margin-bottom: 0} h2 {margin: 2.5rem 0 .5rem; border-bottom: 1px solid #ccc} h3 {margin: 1.5rem 0 0}
h2, h3 {break-after: avoid} section, tr {break-inside: avoid} .note {color: #555; font-size: 14px; margin: .5rem 0}
table {border-collapse: collapse; font-size: 14px; width: 100%} th, td {padding: .3rem .6rem; text-align: left}
.dataframe tr {border-bottom: 1px solid #e5e5e5}
@page {size: A4; margin: 12mm} @media print {body {width: 1120px; margin: 0; zoom: .61}}
"""


def document(title: str, parts: Iterable[str], style: str = "") -> str:
    """The whole file. `title` is plain text, `parts` are HTML, and `style` is CSS that adds to the shared one."""
    return "\n".join(
        [
            f"<!DOCTYPE html><html lang='en'><head><meta charset='utf-8'><title>{escape(title)}</title>",
            "<meta name='viewport' content='width=device-width, initial-scale=1'>",
            f"<style>{_STYLE}{style}</style><script>{get_plotlyjs()}</script></head>",
            f"<body><h1>{as_html(title)}</h1>",
            *parts,
            note(f"Written on {date.today()} with Embedding Lab {version('embedding-lab')}."),
            "</body></html>",
        ]
    )


def note(*sentences: str) -> str:
    return f"<p class='note'>{as_html(' '.join(sentences))}</p>"


def table(rows: pd.DataFrame) -> str:
    return _isolated(rows.to_html(index=False, border=0, escape=True))


def chart(figure: go.Figure) -> str:
    return figure.to_html(full_html=False, include_plotlyjs=False, config={"displayModeBar": False})


def as_html(text: str) -> str:
    return _isolated(escape(text))


def unmarked(text: str) -> str:
    """Without the invisible marks of direction, one of which can turn the rest of a sentence around."""
    return _DIRECTION_MARKS.sub("", text)


def _isolated(html: str) -> str:
    """Each Hebrew or Arabic stretch reads from the right by itself, and leaves its neighbors in their order."""
    return _RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", unmarked(html))
