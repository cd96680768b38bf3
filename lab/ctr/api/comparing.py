"""Scoring predictions, and comparing click models on a log or on shards."""

import os
from collections.abc import Sequence
from dataclasses import asdict

import pandas as pd

from lab.checks import check_range
from lab.ctr.api.logs import listed, log_name
from lab.ctr.api.training import starting_vectors
from lab.ctr.evaluation import compare
from lab.ctr.evaluation.frequencies import Bands, items_of
from lab.ctr.evaluation.scoring import ClickResults, Scored
from lab.ctr.jobs import sides_read_by, training_log
from lab.ctr.logs.click_table import CONTEXT, TEXT, ColumnMap, Table, open_table
from lab.ctr.logs.column_names import SIDES
from lab.ctr.logs.shards import open_shards
from lab.ctr.logs.splits import has_times, sides_of
from lab.ctr.models.registry import load
from lab.embeddings.api.querying import Model
from lab.embeddings.pretrained.everyday import (
    STAND_IN,
    STAND_IN_NOTE,
    warn_of_stand_in,
)
from lab.errors import LabError, warn
from lab.plotting.styles import title_of
from lab.readers.tables.cells import numbers
from lab.readers.tables.opening import read_parquet
from lab.runtime.progress import bar
from lab.runtime.resources import Resources
from lab.storage.building import Job
from lab.storage.paths import PathLike
from lab.storage.runs import CLICK_MODEL, COMPARISON, Contents, Recipe, open_run

_READ_IN_A_TEST = [name for name in CONTEXT if name not in ("time", "session", "dwell", "test")]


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
    names = [str(name) for name in listed(scores, "score column's name")]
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


def compare_ctr(
    log: Table,
    later: Table | None = None,
    out: PathLike | None = None,
    *,
    models: Sequence[str] = (),
    vectors: Model | None = None,
    tail: float = Bands.tail,
    head: float = Bands.head,
    seed: int = 1,
    folds: int | None = None,
    columns: ColumnMap | None = None,
    date_format: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> ClickResults:
    """Train the `models` that the log allows, by default all, and score them on held-out rows or on a `later` log.

    `folds` is how many fifths of the log to test on, each after a training of its own; by default its size decides.
    The result is as `evaluate_ctr`'s, with `.notes`. It is saved as the run `.path`, which the app opens.
    """
    models = listed(() if models is None else models, "click model's name")
    wanted = compare.wanted_models(models)
    check_range("seed", seed, 0, 2**32 - 1, whole=True)
    if folds is not None:
        check_range("folds", folds, 1, compare.FOLDS, whole=True)
        if later is not None:
            raise LabError("--folds divides one log. With a later file, that file is the test.")
    bands = Bands(tail, head)
    resources = Resources.choose(threads, device)
    tables = [open_table(log, columns, date_format)]
    if later is not None:
        tables.append(open_table(later, columns, date_format))
    tables[-1].require_sides(tables[0].sides, "Like the training log, it")
    logs = [training_log(table) for table in tables]
    if later is not None:
        _check_order(logs[0], logs[1], tables[1].source, tables[0].checksum == tables[1].checksum)
        logs[1] = logs[1].assign(**{side: "" for side in tables[1].sides if not tables[0].has(side)})
        untestable = [name for name in _READ_IN_A_TEST if name not in logs[1]]
        logs[0] = logs[0].drop(columns=untestable, errors="ignore")
    else:
        compare.check_size(logs[0], tables[0].source)  # before any vectors are fetched
    inputs = {"logs": " ".join(table.checksum for table in tables)} | compare.depends_on(models) | resources.inputs
    pretrained = {}
    for model in wanted:
        if model.takes_vectors and not model.parts and not model.obstacle(logs[0]):
            identity, pretrained[model.name] = starting_vectors(vectors, model, logs[0], log_name(log))
            inputs[f"{model.name} vectors"] = identity

    def build() -> Contents:
        results = compare.compare(
            logs[0],
            None if later is None else logs[1],
            tables[0].source,
            models=models,
            pretrained=pretrained,
            bands=bands,
            seed=seed,
            resources=resources,
            simulated=tables[-1].simulated,
            fold_count=folds,
        )
        results.notes.extend(f"The log: {note[0].lower()}{note[1:]}" for note in tables[0].notes)
        with_stand_in = [name for name in pretrained if inputs[f"{name} vectors"] == STAND_IN]
        results.notes.extend(f"{title_of(name)}: {STAND_IN_NOTE}" for name in with_stand_in)
        return results.contents()

    settings = asdict(bands) | {"models": sorted(models), "seed": seed, "folds": folds}
    recipe = Recipe(f"{log_name(log)}-comparison", COMPARISON, "compare", compare.VERSION, settings, inputs)
    return ClickResults.load(Job(recipe, build).run(out))


def _check_order(earlier: pd.DataFrame, later: pd.DataFrame, source: str, same: bool) -> None:
    if same:
        raise LabError(f"{source} is the training log again. Give a later period, or one file alone.")
    if has_times(earlier) and "time" in later and later["time"].min() < earlier["time"].max():
        if later["time"].max() <= earlier["time"].min():
            raise LabError(f"{source} is the earlier of the two periods. Name it first.")
        warn(f"{source} starts before the training log ends, so this test is no forecast.")


def score_ctr(
    shards: PathLike, runs: PathLike | Sequence[PathLike], *, tail: float = Bands.tail, head: float = Bands.head
) -> ClickResults:
    """What `evaluate_ctr` gives, for click models on the test period of a folder from `shard_ctr`."""
    bands = Bands(tail, head)
    opened = open_shards(shards)
    saved = {}
    for given in listed(runs, "click model"):
        run = open_run(given, CLICK_MODEL)
        saved[os.fspath(given)] = run
    if not saved:
        raise LabError("No model was given.")
    for run in saved.values():
        warn_of_stand_in(run)
    models = {name: load(run) for name, run in saved.items()}
    paths = opened.paths("test")
    sample = read_parquet(paths[0])
    for name, run in saved.items():
        for side in sides_read_by(run):
            if side not in sides_of(sample):
                raise LabError(f"{name} reads {SIDES[side]}, which the shards {shards} do not hold.")
    tables = []
    with bar("predicting") as progress:
        for i, path in enumerate(paths):
            rows = read_parquet(path)
            for name, model in models.items():
                lacking = [column for column in model.columns if column not in rows]
                if lacking:
                    raise LabError(f"{name} reads '{lacking[0]}', which the shards {shards} do not hold.")
            predicted = {f"model {name}": model.predict(rows) for name, model in models.items()}
            tables.append(rows.drop(columns=TEXT).assign(**predicted))
            progress((i + 1) / len(paths), "")
    log = pd.concat(tables, ignore_index=True)
    tables.clear()
    scored = Scored({name: log[f"model {name}"].to_numpy() for name in models}, log)
    return scored.results({item: log[f"nf_{item}"].to_numpy() for item in items_of(sample)}, bands, opened.simulated)
