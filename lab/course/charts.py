"""The notebooks' figures, in the lab's look. Each takes what a notebook has at hand, and returns a plotly figure."""

import textwrap
from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lab.ctr.explaining import anatomy
from lab.ctr.figures import matcher_charts, score_charts
from lab.ctr.models import registry
from lab.ctr.models.matchers.deep import DeepModel
from lab.embeddings.figures import training_charts
from lab.errors import LabError
from lab.plotting import comparisons
from lab.plotting.styles import BLUE, GRAY, GREEN, ORANGE, PINK, RED, SKY
from lab.plotting.theme import finish, plain
from lab.retrieval.evaluation import figures
from lab.retrieval.evaluation.results import NDCG
from lab.storage.paths import PathLike
from lab.storage.runs import CLICK_MODEL, open_run

_COLORS = (BLUE, RED, GREEN, ORANGE, PINK, SKY, GRAY)
_MARKERS = ("circle", "diamond", "triangle-up", "square", "star", "cross", "x")
_MOST_MARKED = 30  # points of a line
_LABEL_WIDTH = 18  # characters in a line of a bar's or a grid's label


def plot_lines(table: pd.DataFrame, title: str, x: str, y: str, *, log: str = "") -> go.Figure:
    """A line for each column, over the index. `x` and `y` name the axes, and `log` holds those with a log scale."""
    figure = go.Figure()
    mode = "lines+markers" if len(table) <= _MOST_MARKED else "lines"
    for (name, values), color, symbol in zip(table.items(), cycle(_COLORS), cycle(_MARKERS)):
        marker = {"symbol": symbol, "size": 9}
        line = {"color": color, "width": 2.5}
        figure.add_scatter(x=table.index, y=values, name=plain(str(name)), mode=mode, line=line, marker=marker)
    if "x" in log:
        figure.update_xaxes(type="log")
    if "y" in log:
        figure.update_yaxes(type="log")
    if len(table) <= 10 and pd.api.types.is_numeric_dtype(table.index):
        figure.update_xaxes(tickvals=table.index, tickformat="~g")
    return _titled(figure, title, x, y, 360)


def plot_bars(table: pd.DataFrame, title: str, x: str, y: str) -> go.Figure:
    """A group of bars for each row, with a color for each column."""
    figure = go.Figure()
    labels = [_wrapped(label) for label in table.index]
    for (name, values), color in zip(table.items(), cycle(_COLORS)):
        figure.add_bar(x=labels, y=values, name=plain(str(name)), marker_color=color)
    return _titled(figure.update_xaxes(type="category"), title, x, y, 360)


def plot_grid(table: pd.DataFrame, title: str, x: str, y: str) -> go.Figure:
    """A table of numbers as colored cells. Its labels may repeat, as the words of a sentence do."""
    cells = go.Heatmap(
        z=table.to_numpy(), colorscale=["#F2F2F2", BLUE], texttemplate="%{z:.2f}", xgap=1, ygap=1, showscale=False
    )
    figure = go.Figure(cells)
    for update, labels in ((figure.update_xaxes, table.columns), (figure.update_yaxes, table.index)):
        texts = [_wrapped(label) for label in labels]
        update(tickvals=list(range(len(texts))), ticktext=texts, showgrid=False, zeroline=False)
    return _titled(figure.update_yaxes(autorange="reversed"), title, x, y, 170 + 40 * len(table))


def _wrapped(label: object) -> str:
    return "<br>".join(map(plain, textwrap.wrap(str(label), _LABEL_WIDTH)))


def _titled(figure: go.Figure, title: str, x: str, y: str, height: int) -> go.Figure:
    figure.update_xaxes(title=plain(x), automargin=True)
    figure.update_yaxes(title=plain(y), automargin=True)
    return finish(figure, plain(title), height)


def plot_step(vectors: Mapping[str, tuple[np.ndarray, np.ndarray]], title: str) -> go.Figure:
    """Up to four named vectors of two dimensions, each with the move that a gradient step gives it."""
    arrays = {name: (np.asarray(before), np.asarray(move)) for name, (before, move) in vectors.items()}
    return training_charts.gradient_step(arrays, plain(title))


def plot_differences(found: pd.DataFrame, title: str) -> go.Figure:
    """Each model's difference from the first, by benchmark. `found` comes from `lab.evaluate` or `compare_seeds`."""
    if "metric" in found:
        first_metric = found.groupby("benchmark")["metric"].transform("first")
        found = found[found["metric"] == first_metric].assign(against=found["model"].iloc[0], verdict="")
    axis = f"difference from {found['against'].iloc[0]}, with its 95% interval"
    figure = comparisons.differences(found, "benchmark", plain(title), plain(axis))
    for trace, color, symbol in zip(figure.data, cycle(_COLORS), cycle(_MARKERS)):  # a student's names could collide
        trace.update(marker_color=color, marker_symbol=symbol, line_color=color)
    return figure


def plot_auc(summary: pd.DataFrame, title: str) -> go.Figure:
    """The `summary` of `lab.evaluate_ctr` or `lab.compare_ctr`, with the best model on top."""
    return score_charts.ranking(summary, plain(title))


def plot_matcher(run: PathLike, rows: pd.DataFrame) -> go.Figure:
    """The layers of one of the four deep matchers, with the shape that the first of a log's `rows` has after each."""
    opened = open_run(run, CLICK_MODEL)
    model = registry.load(opened)
    title = registry.declaration_of(opened).title
    if not isinstance(model, DeepModel):
        raise LabError(f"{title} has no layers to draw. Give a run of one of the four deep matchers.")
    return matcher_charts.diagram(anatomy.stages(model, rows.head(1)), title)


def plot_explanation(effects: pd.DataFrame) -> go.Figure:
    """What `lab.explain_ctr` gives."""
    return matcher_charts.explanation(effects)


def plot_terms(terms: pd.DataFrame) -> go.Figure:
    """Some rows of the `words` of `lab.review_ctr_terms`."""
    return score_charts.term_ratios(terms)


def plot_rankers(found: pd.DataFrame, title: str) -> go.Figure:
    """Each ranker's nDCG@10, on misspelled and on clean queries. `found` comes from `compare_rankers`."""
    return figures.ranker_chart(found, NDCG, plain(title))
