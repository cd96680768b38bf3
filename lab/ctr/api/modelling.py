"""Simulate a click log, train click models, predict with them and evaluate the predictions.

A table is a path or a DataFrame. `columns` maps the lab's column names to the table's.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from lab.checks import check_range
from lab.ctr import jobs
from lab.ctr.evaluation.frequencies import Bands
from lab.ctr.evaluation.scoring import ClickResults, Scored
from lab.ctr.logs.click_table import ColumnMap, Table, open_table
from lab.ctr.logs.pairs import ad_copy
from lab.ctr.logs.shards import are_shards, open_shards
from lab.ctr.logs.splits import BY_QUERY, has_times, latest
from lab.ctr.market import simulator
from lab.ctr.models import registry
from lab.ctr.models.base import ClickModel
from lab.ctr.settings import configure
from lab.embeddings.api.querying import Model, source_of
from lab.embeddings.pretrained.everyday import STAND_IN, STAND_IN_NOTE, everyday_or_stand_in, subword, warn_of_stand_in
from lab.embeddings.vectors import Vectors
from lab.errors import LabError, warn
from lab.readers.tables.cells import numbers
from lab.readers.tables.writing import check_writable, write_table, write_tables
from lab.runtime.progress import bar
from lab.runtime.resources import Resources
from lab.runtime.torchrun import Cluster, launched, run_together
from lab.storage.building import Job
from lab.storage.paths import PathLike
from lab.storage.runs import CLICK_MODEL, open_run


def simulate_ctr(out: PathLike | None = None, *, searches: int = 150_000, seed: int = 1) -> pd.DataFrame:
    """A simulated log: one row an impression, four a search, with the `true_ctr` that no model reads."""
    check_outputs([out])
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
    check_outputs([earlier, later], log)
    table = open_table(log, columns, date_format)
    counts = table.outcomes().join(table.context(filter(table.has, ["time", "test"])))
    if table.has("test") or not has_times(counts):
        counts = counts.join(table.texts())
    held_out, how = latest(counts, share, table.source)
    if how == BY_QUERY:
        warn(f"{table.source} has no times to split by, so whole queries are held out. The test is no forecast.")
    rows = table.typed()
    periods = (rows[~held_out], rows[held_out])
    write_tables({out: period for out, period in zip((earlier, later), periods, strict=True) if out is not None})
    return periods


def train_ctr(
    name: str,
    log: Table,
    out: PathLike | None = None,
    *,
    vectors: Model | None = None,
    columns: ColumnMap | None = None,
    date_format: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
    **settings: Any,
) -> Path:
    """Train a click model and return the run's folder. `settings` are `lab ctr train`'s options.

    For a matcher, `log` may be a folder from `shard_ctr`.
    The word matchers start from the run or file `vectors`, or else from English ones that are trained once.
    `soft-match` takes `vectors` too, and otherwise distills everyday vectors with the words of the log's ads.
    """
    chosen = configure(name, vectors=vectors, **settings)
    resources = Resources.choose(threads, device)
    if not chosen.model.takes_shards and (are_shards(log) or launched()):
        able = [model.name for model in registry.CLICK_MODELS.values() if model.takes_shards]
        raise LabError(f"{name} trains on one table in one process. Shards and torchrun are for {', '.join(able)}.")
    source = open_shards(log) if are_shards(log) else open_table(log, columns, date_format)
    split = jobs.training_split(source, chosen.model)
    inputs = {"log": source.checksum} | resources.inputs
    pretrained = None
    if chosen.model.takes_vectors:
        inputs["vectors"], pretrained = starting_vectors(vectors, chosen.model, split.train, log_name(log))

    def plan(cluster: Cluster | None) -> Job:
        build = partial(jobs.train_click_model, chosen, split, pretrained, resources, source.simulated, cluster)
        return Job(jobs.click_recipe(log_name(log), chosen, inputs), build)

    path = run_together(plan, out, device)
    if inputs.get("vectors") == STAND_IN:
        warn(STAND_IN_NOTE)
    return path


def starting_vectors(
    place: Model | None, model: ClickModel, log: pd.DataFrame, name: str = "log"
) -> tuple[str, Callable[[], Vectors]]:
    """What tells the vectors that a model starts from on this log from all others, and how to get them."""
    if place is not None:
        source = source_of(place)
    elif model.everyday:
        source = everyday_or_stand_in()
    else:
        source = subword()
    return source.identity, lambda: source.for_texts(ad_copy(log), f"{name}-ads")


def log_name(log: Table) -> str:
    return "log" if isinstance(log, pd.DataFrame) else Path(log).name.split(".")[0]


def predict_ctr(
    run: PathLike,
    table: Table,
    out: PathLike | None = None,
    *,
    name: str = "predicted_ctr",
    columns: ColumnMap | None = None,
) -> pd.DataFrame:
    """The table's rows in their order, with the predicted click rate in a new column `name`."""
    check_outputs([out], table)
    saved = open_run(run, CLICK_MODEL)
    warn_of_stand_in(saved)
    opened = open_table(table, columns)
    if opened.has(name):
        raise LabError(f"{opened.source} already has a column '{name}'. Call the new one otherwise, with --name.")
    if opened.checksum == saved.recipe.inputs["log"]:
        warn("The model was trained on these rows, so scores on them flatter it. `lab ctr split` makes a test period.")
    rows = table if isinstance(table, pd.DataFrame) else opened.typed()
    model = registry.load(saved)
    readable = jobs.rows_to_predict(opened, model, jobs.sides_read_by(saved))
    return _saved(rows.assign(**{name: model.predict(readable)}), out)


def evaluate_ctr(
    table: Table,
    scores: str | Sequence[str] = "predicted_ctr",
    *,
    earlier: Table | None = None,
    tail: float = Bands.tail,
    head: float = Bands.head,
    columns: ColumnMap | None = None,
) -> ClickResults:
    """`.summary` has AUC, log loss and calibration for each score column, and differences from the first.

    `.positions` and `.reliability` break them down. Given the `earlier` period, `.curves` has cumulative AUC by
    query, ad and pair frequency, and `.segments` the tail, torso and head. With a column `test`, AUC is within
    tests, `.tests` has pairwise accuracy and the clicks gained, and `.lifts` the calibration of differences.
    """
    names = [scores] if isinstance(scores, str) else list(scores)
    if not names:
        raise LabError("No score column was given. Name one with --score.")
    bands = Bands(tail, head)
    opened = open_table(table, columns, also=names).shown()
    log = opened.outcomes() if earlier is None else opened.log()
    if earlier is None:
        log = log.assign(**{side: opened.text(side) for side in opened.sides})
    if opened.has("position"):
        log["position"] = opened.positions()
    if opened.has("test") and "test" not in names:
        log = log.assign(**opened.texts() if opened.sides else {}, test=opened.tests())
    values = {name: numbers(opened.named(name, " Name yours with --score."), opened.source) for name in names}
    before = None
    if earlier is not None:
        training = open_table(earlier, columns)
        training.require_sides(opened.sides, "Counting how familiar the test rows are")
        before = training.log()
    return Scored(values, log).results(before, bands, opened.simulated)


def check_outputs(outputs: list[PathLike | None], source: Table | None = None) -> None:
    taken = [Path(source).expanduser().resolve()] if isinstance(source, str | Path) else []
    for out in outputs:
        if out is not None:
            path = check_writable(out).resolve()
            if path in taken:
                raise LabError(f"{out} is named twice, and writing would replace it. Choose another name.")
            taken.append(path)


def _saved(table: pd.DataFrame, out: PathLike | None) -> pd.DataFrame:
    if out is not None:
        write_table(table, out)
    return table
