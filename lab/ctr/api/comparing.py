"""From an analyst's click log to something to act on: which model wins, and why a score."""

from collections.abc import Sequence
from dataclasses import asdict

import pandas as pd

from lab.checks import check_choice, check_range
from lab.ctr.api.modelling import log_name, starting_vectors
from lab.ctr.evaluation import compare
from lab.ctr.evaluation.frequencies import Bands
from lab.ctr.evaluation.scoring import ClickResults
from lab.ctr.explaining.explanations import UNIT_PATTERNS, as_rows, explain, reading_notes, replacement_notes
from lab.ctr.jobs import training_log
from lab.ctr.logs.click_table import CONTEXT, ColumnMap, Table, open_table
from lab.ctr.logs.splits import has_times
from lab.ctr.models.registry import declaration_of, load
from lab.embeddings.api.querying import Model
from lab.embeddings.pretrained.everyday import STAND_IN, STAND_IN_NOTE, stand_in_note
from lab.errors import LabError, warn
from lab.plotting.styles import title_of
from lab.runtime.resources import Resources
from lab.storage.building import Job
from lab.storage.paths import PathLike
from lab.storage.runs import CLICK_MODEL, COMPARISON, Contents, Recipe, open_run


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
    models = [models] if isinstance(models, str) else models
    wanted = compare.wanted_models(models)
    check_range("seed", seed, 0, 2**32 - 1, whole=True)
    if folds is not None:
        check_range("folds", folds, 1, compare.FOLDS, whole=True)
        if later is not None:
            raise LabError("--folds divides one log. With a later file, that file is the test.")
    bands = Bands(tail, head)
    resources = Resources.choose(threads, device)
    tables = [open_table(table, columns, date_format) for table in (log, later) if table is not None]
    tables[-1].require_sides(tables[0].sides, "Like the training log, it")
    logs = [training_log(table) for table in tables]
    if later is not None:
        _check_order(logs[0], logs[1], tables[1].source, tables[0].checksum == tables[1].checksum)
        logs[1] = logs[1].assign(**{side: "" for side in tables[1].sides if not tables[0].has(side)})
        untestable = [name for name in _READ_IN_A_TEST if name not in logs[1]]
        logs[0] = logs[0].drop(columns=untestable, errors="ignore")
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


_READ_IN_A_TEST = [name for name in CONTEXT if name not in ("time", "session", "dwell", "test")]


def _check_order(earlier: pd.DataFrame, later: pd.DataFrame, source: str, same: bool) -> None:
    if same:
        raise LabError(f"{source} is the training log again. Give a later period, or one file alone.")
    if has_times(earlier) and "time" in later and later["time"].min() < earlier["time"].max():
        if later["time"].max() <= earlier["time"].min():
            raise LabError(f"{source} is the earlier of the two periods. Name it first.")
        warn(f"{source} starts before the training log ends, so this test is no forecast.")


def explain_ctr(
    run: PathLike,
    query: str,
    title: str,
    description: str = "",
    url: str = "",
    *,
    position: int = 1,
    by: str | None = None,
) -> pd.DataFrame:
    """Each `piece` of the texts, the click rate `without` it, and its `effect` on the `predicted` one.

    `by` is words, the default, or characters. `.attrs["notes"]` says what the model corrected, never learned or cut.
    """
    check_range("position", position, 0, 10**6, whole=True)
    saved = open_run(run, CLICK_MODEL)
    by = by or "words"
    check_choice("--by", by, tuple(UNIT_PATTERNS))
    model = load(saved)
    texts = pd.DataFrame([{"query": query, "title": title, "description": description, "url": url}])
    row = as_rows(model, texts, position)
    effects = explain(model, row, by)
    notes = reading_notes(declaration_of(saved), model, row) + replacement_notes(effects)
    if stand_in_note(saved.recipe):
        notes.append(STAND_IN_NOTE)
    effects.attrs = {"simulated": saved.facts["simulated"], "ad": title, "notes": notes}
    return effects
