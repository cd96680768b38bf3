"""Training a click model into a run, and predicting with one. Planning imports no torch."""

from collections.abc import Callable
from dataclasses import asdict

import numpy as np
import pandas as pd

from lab.ctr.settings import VALIDATION_SHARE, MatcherSettings, reads_position
from lab.data.clicks import ClickTable
from lab.embeddings.settings import Resources
from lab.embeddings.vectors import Vectors
from lab.errors import LabError
from lab.metrics.auc import auc
from lab.progress import bar
from lab.runs import CLICK_MODEL, Contents, Recipe, Run

VERSION = 1
MOST_POSITIONS = 200


def click_recipe(log_name: str, name: str, settings: MatcherSettings | None, inputs: dict[str, str]) -> Recipe:
    return Recipe(f"{log_name}-{name}", CLICK_MODEL, name, VERSION, asdict(settings) if settings else {}, inputs)


def train_click_model(
    name: str,
    table: ClickTable,
    settings: MatcherSettings | None,
    pretrained: Callable[[], Vectors] | None,
    resources: Resources,
) -> Contents:
    """Train on the table's earlier part, and stop early on its latest. `pretrained` is called once the table passes."""
    log = table.log(position=reads_position(name))
    later, how = table.later(VALIDATION_SHARE)
    shown = log["impressions"].to_numpy() > 0
    train, validation = log[shown & ~later], log[shown & later]
    if train["clicks"].sum() in (0, train["impressions"].sum()):
        lacking = "clicks" if not train["clicks"].any() else "impressions without a click"
        raise LabError(f"{table.source} has no {lacking} in its training part, and a model needs both outcomes.")
    if "position" in train and train["position"].nunique() > MOST_POSITIONS:
        raise LabError(f"{table.source} has more than {MOST_POSITIONS} positions. Is that the right column?")

    vectors = pretrained() if pretrained else None
    with bar(name) as report:
        if settings is None:
            from lab.ctr.felr import train_felr

            felr, history = train_felr(train, validation, report)
            contents, predicted = felr.contents(), felr.predict(validation)
        else:
            from lab.ctr.training import train_matcher

            matcher, history = train_matcher(train, validation, settings, vectors, resources, report)
            contents, predicted = matcher.contents(), matcher.predict(validation)

    validation_auc = auc(predicted, validation["clicks"].to_numpy(), validation["impressions"].to_numpy())
    contents.tables["history"] = history
    contents.facts |= {
        "simulated": table.simulated,
        "held_out_by": how,
        "training_impressions": int(train["impressions"].sum()),
        "validation_impressions": int(validation["impressions"].sum()),
        "validation_log_loss": float(history["validation_loss"].min()),
        "validation_auc": None if np.isnan(validation_auc) else validation_auc,
        **vars(resources),
    }
    return contents


def predict(run: Run, table: ClickTable) -> np.ndarray:
    rows: pd.DataFrame = table.texts()
    if run.recipe.method == "felr":
        from lab.ctr.felr import Felr

        return Felr.load(run).predict(rows)
    from lab.ctr.deep import DeepModel

    if reads_position(run.recipe.method):
        rows["position"] = table.positions()
    return DeepModel.load(run).predict(rows)
