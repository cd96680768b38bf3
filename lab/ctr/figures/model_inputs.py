"""What each click model sees. The position alone predicts much of a click, so a lead need not come from the text."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from lab.ctr.logs.column_names import CATEGORIES
from lab.ctr.models.registry import CLICK_MODELS
from lab.plotting.numbers import number, with_interval
from lab.plotting.styles import title_of

TITLE = "What each model sees"
SEES = "sees, where the log has it"
_REFERENCES = {"ceiling": ["the simulator's truth", "position"], "position alone": ["position"]}


def _sees(name: str) -> list[str]:
    return CLICK_MODELS[name].sees if name in CLICK_MODELS else _REFERENCES.get(name, [])


def who_sees_the_position(names: Iterable[str]) -> str:
    """A sentence for the caption of a chart that mixes both kinds of model."""
    models = [CLICK_MODELS[name] for name in dict.fromkeys(names) if name in CLICK_MODELS]
    seeing = ", ".join(model.title for model in models if "position" in model.sees)
    blind = ", ".join(model.title for model in models if "position" not in model.sees)
    if not seeing or not blind:
        return f"{'Every' if seeing else 'No'} model here sees the ad's position."
    return f"The ad's position is seen by {seeing}, and not by {blind}. So a lead need not come from the text."


def inputs_and_scores(summary: pd.DataFrame, positions: pd.DataFrame) -> pd.DataFrame:
    """From a comparison's `ClickResults`: a row a model, the best overall AUC first."""
    rows = summary.sort_values("auc", ascending=False, kind="stable")
    lacking = ["position"] * positions.empty
    seen = [[item for item in _sees(name) if item not in lacking] for name in rows["model"]]
    columns = {
        "model": [title_of(name) for name in rows["model"]],
        SEES: [", ".join(items) for items in seen],
        "overall AUC (95% interval)": [with_interval(row.auc, row.low, row.high) for row in rows.itertuples()],
    }
    if len(positions):
        defined = positions.dropna(subset="auc")
        within = {name: np.average(own["auc"], weights=own["clicks"]) for name, own in defined.groupby("model")}
        columns["AUC within positions"] = [number(within.get(name, np.nan)) for name in rows["model"]]
    return pd.DataFrame(columns)


def how_to_read(positions: pd.DataFrame) -> str:
    categories = ", ".join(CATEGORIES).replace("_", " ")
    said = f"The categories are {categories}."
    if positions.empty:
        return said
    return (
        "Within one position, knowing it is no help, so the last column shows what a model makes of the rest. "
        f"It is the mean of the positions' AUCs, weighted by their clicks. {said}"
    )
