"""How many clicks each row of a log should get whatever its query says, and how far off that is by chance.

Even if no word matters, queries differ, and an ad's own rate is known only roughly. Both errors are shared by many
impressions, so more impressions do not average them out. Their sizes are measured on the log itself.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lab.ctr.logs.splits import for_training, query_folds
from lab.ctr.models.no_text import NoTextModel, train_no_text

FOLDS = 5
USUAL_VARIANCE = 0.15  # of queries' rates, relative to their mean. It only sets weights, so a rough value will do.


def _evidence(expected: pd.Series) -> pd.Series:
    """What each click of a query is worth. However often it is shown, one query is one example of its ad."""
    return 1 / (1 + USUAL_VARIANCE * expected)


def expected_clicks(log: pd.DataFrame, source: str) -> np.ndarray:
    """From the baseline without text, with a weight for each ad as well, trained on other queries only."""
    log = log.assign(clicks=log["clicks"].clip(upper=log["impressions"]))
    folds = query_folds(log, FOLDS)
    rates = np.empty(len(log))
    for fold in np.unique(folds):
        split = for_training(log[folds != fold], source)
        weighted = replace(split, train=_weighted(split.train), validation=_weighted(split.validation))
        model, _ = train_no_text(weighted, (*NoTextModel.reads, "title"))
        rates[folds == fold] = model.predict(log[folds == fold])
    return rates * log["impressions"].to_numpy()


def _weighted(log: pd.DataFrame) -> pd.DataFrame:
    rate = log["clicks"].sum() / log["impressions"].sum()
    worth = _evidence(rate * log.groupby("query")["impressions"].transform("sum"))
    return log.assign(clicks=worth * log["clicks"], impressions=worth * log["impressions"])


@dataclass(frozen=True)
class Variances:
    """Of the factors by which true rates differ from the expected ones."""

    query: float
    ad: float


def variances(cells: pd.DataFrame) -> Variances:
    """By the method of moments. `cells` has a row for each `query` and `title`, with its counts and `expected`."""
    cells = cells[cells["impressions"] > 0]
    queries = cells.groupby("query")[["impressions", "clicks", "expected"]].sum()
    worth = _evidence(queries["expected"])
    by_chance = queries["expected"] * (1 - queries["expected"] / queries["impressions"])  # the binomial variance
    surplus = (queries["clicks"] - queries["expected"]) ** 2 - by_chance
    of_query = (worth**2 * surplus).sum() / ((worth * queries["expected"]) ** 2).sum()

    worth = _evidence(cells["expected"])
    together = _products_within(worth * (cells["clicks"] - cells["expected"]), cells["title"])
    possible = _products_within(worth * cells["expected"], cells["title"])
    of_ad = together / possible if possible > 1e-9 else 0
    return Variances(max(0, of_query), max(0, of_ad))


def _products_within(values: pd.Series, groups: pd.Series) -> float:
    """The sum of x_i · x_j over all pairs of different members of a group."""
    return (values.groupby(groups).sum() ** 2).sum() - (values**2).sum()
