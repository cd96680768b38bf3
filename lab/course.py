"""How the notebooks show things: the lab's own source, and an experiment's figures and tables."""

import inspect
import textwrap
from typing import Any

import plotly.io
from IPython.display import HTML, Markdown, display

from lab.experiments.outcome import Outcome
from lab.figures.tables import readable

plotly.io.defaults.default_width = 1000  # of the PNG beside a figure; at plotly's 700, two panels' labels collide


def source(*objects: Any) -> None:
    """The code that runs, read from its file, so that a lesson cannot drift from it."""
    display(Markdown("```python\n" + "\n\n".join(textwrap.dedent(inspect.getsource(o)) for o in objects) + "```"))


def show(outcome: Outcome, *figures: str) -> None:
    """The named figures, or all of them."""
    drawn = outcome.figures
    for name in figures or drawn:
        drawn[name].show()


def table(outcome: Outcome, name: str = "scores", rows: str | None = None, drop: str = "") -> None:
    """`rows` is a condition for `DataFrame.query`, and `drop` names columns to leave out."""
    chosen = outcome.tables[name].query(rows) if rows else outcome.tables[name]
    shown = readable(chosen).drop(columns=[column.replace("_", " ") for column in drop.split()], errors="ignore")
    display(HTML(f"<p><i>{outcome.title} ({outcome.label})</i></p>{shown.to_html(index=False, border=0)}"))


def notes(outcome: Outcome) -> None:
    display(Markdown("\n".join(f"> {note}  " for note in outcome.notes)))
