"""Training a click model into a run. Planning one imports neither torch nor scikit-learn."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lab.ctr.logs.click_table import CONTEXT, ClickTable
from lab.ctr.logs.column_names import SIDES
from lab.ctr.logs.shards import Shards
from lab.ctr.logs.splits import Split, counts, for_training, sides_of
from lab.ctr.logs.trials import has_tests
from lab.ctr.models.base import ClickModel, Trained, Training
from lab.ctr.models.registry import ClickSettings, declaration_of, versions
from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.metrics.auc import auc, log_loss
from lab.runtime.progress import Progress, bar, silent
from lab.runtime.resources import Resources
from lab.runtime.torchrun import Cluster
from lab.storage.runs import CLICK_MODEL, Contents, Recipe, Run

MOST_POSITIONS = 200


def click_recipe(log_name: str, settings: ClickSettings, inputs: dict[str, str]) -> Recipe:
    model = settings.model
    inputs = inputs | versions(model.parts)
    return Recipe(f"{log_name}-{model.name}", CLICK_MODEL, model.name, model.version, settings.values, inputs)


def training_log(table: ClickTable, model: ClickModel | None = None) -> pd.DataFrame:
    """What the model may read, or what any may."""
    if model:
        table.require_sides(model.sides, model.title)
        for column in model.needs:
            table.column(column)  # refuses a table that lacks it
    columns = [column for column in CONTEXT if model is None or column in model.log_columns]
    log = table.shown().log(*columns)
    _check_positions(log, table.source)
    return log


def training_split(source: ClickTable | Shards, model: ClickModel) -> Split:
    if isinstance(source, ClickTable):
        return for_training(training_log(source, model), source.source)
    split = source.split()
    for side in model.sides:
        if side not in sides_of(split.train):
            raise LabError(f"{model.title} needs {SIDES[side]}, and the shards {source.folder} hold none.")
    for column in model.needs:
        if column not in split.train:
            raise LabError(
                f"{model.name} needs {column}s. Make {source.folder} again from a log with a column '{column}'."
            )
    if "position" in model.log_columns:
        _check_positions(split.train, str(source.folder))
    return split


def sides_read(model: ClickModel, log: pd.DataFrame) -> list[str]:
    """The sides of text that a model reads once it has learned from the log."""
    return sides_of(log) if model.reads_text else []


def sides_read_by(run: Run) -> list[str]:
    """A run that does not name them learned from both."""
    return run.facts.get("sides", list(SIDES) if declaration_of(run).reads_text else [])


def rows_to_predict(table: ClickTable, model: Trained, sides: list[str]) -> pd.DataFrame:
    """The table as the model saw its training log: with the `sides` that it read there, and no other."""
    table.require_sides(sides, "This model")
    unread = {side: "" for side in SIDES if side not in sides}
    return table.texts().assign(**unread).join(table.context(model.columns))


def _check_positions(log: pd.DataFrame, source: str) -> None:
    if "position" in log and log["position"].nunique() > MOST_POSITIONS:
        raise LabError(f"{source} has more than {MOST_POSITIONS} positions. Is that the right column?")


def fit(
    settings: ClickSettings,
    split: Split,
    vectors: Vectors | None,
    resources: Resources,
    progress: Progress = silent,
    cluster: Cluster | None = None,
) -> tuple[Trained, pd.DataFrame]:
    """The trained model, and the validation losses that it was chosen by."""
    training = Training(split, settings.values, vectors, resources, progress, cluster)
    return settings.model.fit(training.seen_by(settings.model))


def _training_impressions(split: Split) -> int:
    if not split.shards:
        return int(split.train["impressions"].sum())
    shards = (pd.read_parquet(path, columns=["impressions"]) for path in split.shards)
    return int(sum(shard["impressions"].sum() for shard in shards))


def train_click_model(
    settings: ClickSettings,
    split: Split,
    pretrained: Callable[[], Vectors] | None,
    resources: Resources,
    simulated: bool,
    cluster: Cluster | None = None,
) -> Contents:
    vectors = pretrained() if pretrained else None
    with bar(settings.model.name) as progress:
        model, history = fit(settings, split, vectors, resources, progress, cluster)
        contents = model.contents()
        predicted = model.predict(split.validation)
    validation_auc = auc(predicted, *counts(split.validation))
    contents.tables["history"] = history
    if has_tests(split.train):
        contents.facts["tests"] = split.train["test"].nunique()
    if cluster:
        contents.facts["processes"] = cluster.size
    contents.facts |= {
        "simulated": simulated,
        "sides": sides_read(settings.model, split.train),
        "held_out_by": split.how,
        "training_impressions": _training_impressions(split),
        "validation_impressions": int(split.validation["impressions"].sum()),
        "validation_log_loss": log_loss(predicted, *counts(split.validation)),
        "validation_auc": None if np.isnan(validation_auc) else validation_auc,
        **vars(resources),
    }
    return contents
