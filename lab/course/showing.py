"""How the notebooks show things: the lab's own source, and an experiment's figures and tables."""

import inspect
import os
import textwrap
from typing import Any

import pandas as pd
from IPython.display import HTML, Markdown, display

from lab.ctr.figures.score_tables import click_scores
from lab.plotting.tables import readable
from lab.retrieval.evaluation.figures import ranker_scores
from lab.retrieval.evaluation.results import ALL
from lab.thesis.outcome import Outcome


def source(*objects: Any) -> None:
    """The code that runs, read from its file, so that a notebook cannot drift from it."""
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


def scores(found: pd.DataFrame, *metrics: str) -> pd.DataFrame:
    """A table of scores for reading, with each value beside its interval. `metrics` keeps only those rows.

    `found` comes from `lab.evaluate`, `compare_seeds` or `compare_rankers`, or is some click models' `summary`.
    """
    if "auc" in found:
        return click_scores(found).set_index("model")
    if "segment" in found:
        return ranker_scores(found, ALL).set_index("ranker").iloc[:, :2]
    if "metric" in found:
        found = found[found["metric"].isin(metrics or ("spearman", "accuracy", "MRR@10"))]
        found = found.assign(benchmark=found["benchmark"].map(os.path.basename))
    shown = readable(found).drop(columns=["covered", "asked", "against"], errors="ignore")
    labels = list(shown.columns[: shown.columns.get_loc("model") + 1])
    return shown.set_index(labels)
