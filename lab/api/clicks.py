"""Simulate a click log, train click models, predict with them and evaluate the predictions.

A table is a path or a DataFrame. `columns` maps the lab's column names to the table's.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lab.ctr import jobs, simulator
from lab.ctr.settings import configure, reads_words
from lab.data.cells import numbers
from lab.data.clicks import ColumnMap, Table, open_table
from lab.data.files import table_checksum
from lab.data.tables import check_writable, write_table
from lab.embeddings.settings import Resources
from lab.embeddings.vectors import Vectors, from_run
from lab.errors import LabError, check_range, warn
from lab.evaluation.clicks import ClickResults, cumulative_auc, summarize
from lab.experiments.clicks import STARTING_VECTORS
from lab.experiments.embeddings import embedding_jobs
from lab.experiments.presets import find_preset
from lab.places import PathLike
from lab.progress import bar
from lab.runs import CLICK_MODEL, VECTORS, Job, open_run


def simulate_ctr(out: PathLike | None = None, *, searches: int = 150_000, seed: int = 1) -> pd.DataFrame:
    """A simulated log: one row an impression, four a search, with the `true_ctr` that no model reads."""
    _check_outputs([out])
    with bar("simulated log"):
        log = simulator.simulate(searches, seed)
    return _saved(log, out)


def split_ctr(
    log: Table,
    earlier: PathLike | None = None,
    later: PathLike | None = None,
    *,
    share: float = 0.2,
    columns: ColumnMap | None = None,
    date_format: str | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The log as an earlier period to train on, and the latest `share` of its impressions to test on."""
    check_range("share", share, 0.01, 0.99)
    _check_outputs([earlier, later], log)
    table = open_table(log, columns, date_format)
    held_out, how = table.later(share)
    if how != "time":
        warn(f"{table.source} has no times to split by, so whole queries are held out. The test is no forecast.")
    rows = table.typed()
    return _saved(rows[~held_out], earlier), _saved(rows[held_out], later)


def train_ctr(
    name: str,
    log: Table,
    out: PathLike | None = None,
    *,
    vectors: PathLike | None = None,
    columns: ColumnMap | None = None,
    date_format: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
    **settings: Any,
) -> Path:
    """Train a click model and return the run's folder. `settings` are `lab ctr train`'s options.

    The word matchers start from the run `vectors`, or else from the demo's, which are trained if missing.
    """
    matcher, resources = configure(name, **settings), Resources.choose(threads, device)
    if vectors is not None and not reads_words(name):
        raise LabError(f"--vectors is a setting of deep-word and deep-word-pos, not of {name}.")
    table = open_table(log, columns, date_format)
    inputs = {
        "log": table_checksum(table.raw),
        "columns": repr((list(table.raw), table.mapping, date_format)),
    }

    def pretrained() -> Vectors:
        return from_run(start.run() if isinstance(start, Job) else start)

    if reads_words(name):
        start = open_run(vectors, VECTORS) if vectors else embedding_jobs(find_preset())[STARTING_VECTORS]
        inputs["vectors"] = start.recipe.key if isinstance(start, Job) else start.id
    log_name = "log" if isinstance(log, pd.DataFrame) else Path(log).name.split(".")[0]
    build = partial(jobs.train_click_model, name, table, matcher, pretrained if reads_words(name) else None, resources)
    return Job(jobs.click_recipe(log_name, name, matcher, inputs), build).run(out).path


def predict_ctr(
    run: PathLike,
    table: Table,
    out: PathLike | None = None,
    *,
    name: str = "predicted_ctr",
    columns: ColumnMap | None = None,
) -> pd.DataFrame:
    """The table's rows in their order, with the predicted click rate in a new column `name`."""
    _check_outputs([out], table)
    model, opened = open_run(run, CLICK_MODEL), open_table(table, columns)
    if opened.has(name):
        raise LabError(f"{opened.source} already has a column '{name}'. Call the new one otherwise, with --name.")
    if table_checksum(opened.raw) == model.recipe.inputs["log"]:
        warn("The model was trained on these rows, so scores on them flatter it. `lab ctr split` makes a test period.")
    rows = table if isinstance(table, pd.DataFrame) else opened.typed()
    return _saved(rows.assign(**{name: jobs.predict(model, opened)}), out)


def evaluate_ctr(
    table: Table,
    scores: str | Sequence[str] = "predicted_ctr",
    *,
    earlier: Table | None = None,
    columns: ColumnMap | None = None,
) -> ClickResults:
    """`.summary` has AUC, log loss and calibration for each score column, and differences from the first.

    Given the `earlier` period, `.curves` has cumulative AUC by query, ad and pair frequency.
    """
    names = [scores] if isinstance(scores, str) else list(scores)
    if not names:
        raise LabError("No score column was given. Name one with --score.")
    opened = open_table(table, columns, also=names)
    log = opened.outcomes() if earlier is None else opened.log()
    if earlier is None and opened.has("query"):
        log["query"] = opened.text("query")
    shown = log["impressions"].to_numpy() > 0
    scored = replace(opened, raw=opened.raw[shown])
    values: dict[str, np.ndarray] = {
        name: numbers(scored.named(name, " Name yours with --score."), opened.source) for name in names
    }
    curves = (
        pd.DataFrame() if earlier is None else cumulative_auc(values, open_table(earlier, columns).log(), log[shown])
    )
    return ClickResults(summarize(values, log[shown]), curves, opened.simulated)


def _check_outputs(outputs: list[PathLike | None], source: Table | None = None) -> None:
    taken = [Path(source).expanduser().resolve()] if isinstance(source, str | Path) else []
    for out in outputs:
        if out is not None:
            if (path := check_writable(out).resolve()) in taken:
                raise LabError(f"{out} is named twice, and writing would replace it. Choose another name.")
            taken.append(path)


def _saved(table: pd.DataFrame, out: PathLike | None) -> pd.DataFrame:
    if out is not None:
        write_table(table, out)
    return table
