"""Training a click model into a run. Planning one imports neither torch nor scikit-learn."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lab.ctr.settings import ClickSettings, reads_position
from lab.data.clicks import CONTEXT, ClickTable
from lab.data.splits import Split, counts
from lab.embeddings.settings import Resources
from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.metrics.auc import auc, log_loss
from lab.progress import bar
from lab.runs import CLICK_MODEL, Contents, Recipe

VERSION = 1
MOST_POSITIONS = 200


def click_recipe(log_name: str, settings: ClickSettings, inputs: dict[str, str]) -> Recipe:
    return Recipe(f"{log_name}-{settings.name}", CLICK_MODEL, settings.name, VERSION, settings.flat(), inputs)


def training_log(table: ClickTable, name: str | None = None) -> pd.DataFrame:
    """What the named model may read, or what any may."""
    if name and reads_position(name):
        table.column("position")
    text_only = name in ("felr", "deep-char", "deep-word")
    log = table.shown().log(*(["time"] if text_only else CONTEXT))
    if "position" in log and log["position"].nunique() > MOST_POSITIONS:
        raise LabError(f"{table.source} has more than {MOST_POSITIONS} positions. Is that the right column?")
    return log


def train_click_model(
    settings: ClickSettings,
    split: Split,
    pretrained: Callable[[], Vectors] | None,
    resources: Resources,
    simulated: bool,
) -> Contents:
    from lab.ctr.models import fit

    vectors = pretrained() if pretrained else None
    with bar(settings.name) as report:
        model, history = fit(settings, split, vectors, resources, report)
        contents, predicted = model.contents(), model.predict(split.validation)
    validation_auc = auc(predicted, *counts(split.validation))
    contents.tables["history"] = history
    contents.facts |= {
        "simulated": simulated,
        "held_out_by": split.how,
        "training_impressions": int(split.train["impressions"].sum()),
        "validation_impressions": int(split.validation["impressions"].sum()),
        "validation_log_loss": log_loss(predicted, *counts(split.validation)),
        "validation_auc": None if np.isnan(validation_auc) else validation_auc,
        **vars(resources),
    }
    return contents
