"""Click predictions against outcomes: overall, and cumulatively by how familiar a query, ad or pair is.

An item's normalized frequency nf is its count of impressions in the earlier period, divided by the
largest such count. The cumulative AUC at x is the AUC of the later impressions with nf < x.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lab.data.clicks import AD_TEXT
from lab.data.text import normalize
from lab.metrics.auc import Ranking, calibration, log_loss
from lab.metrics.intervals import compared, resamples

ITEMS = {"query": ["query"], "ad": AD_TEXT, "pair": ["query", *AD_TEXT]}
CUTS = (1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2, 1e-1, 3e-1)
UNSEEN, ALL = "unseen", "all"
Scores = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class ClickResults:
    summary: pd.DataFrame  # see `summarize`
    curves: pd.DataFrame  # see `cumulative_auc`; empty without an earlier period
    simulated: bool


def item_ids(log: pd.DataFrame, by: str) -> np.ndarray:
    """A number for each row's query, ad or pair, whatever its letter case; in the order of the texts."""
    codes = {}
    for column in ITEMS[by]:
        rows, texts = pd.factorize(log[column])
        codes[column] = pd.factorize(np.array([normalize(text) for text in texts], dtype=object), sort=True)[0][rows]
    return pd.DataFrame(codes).groupby(ITEMS[by]).ngroup().to_numpy()


def frequencies(earlier: pd.DataFrame, later: pd.DataFrame, by: str) -> np.ndarray:
    """nf for each row of `later`."""
    ids = item_ids(pd.concat([earlier[ITEMS[by]], later[ITEMS[by]]]), by)
    counts = np.bincount(ids[: len(earlier)], earlier["impressions"], minlength=ids.max() + 1)
    return counts[ids[len(earlier) :]] / counts.max()


def cumulative_auc(scores: Scores, earlier: pd.DataFrame, later: pd.DataFrame) -> pd.DataFrame:
    """One row a kind of item, cut and model, from `unseen` to `all`. An undefined AUC is NaN, with its reason."""
    rankings, rows = {name: Ranking(values) for name, values in scores.items()}, []
    for by in ITEMS:
        nf = frequencies(earlier, later, by)
        cuts = {f"< {cut:g}": nf < cut for cut in CUTS if ((nf > 0) & (nf < cut)).any()}
        for cut, inside in ({UNSEEN: nf == 0} | cuts | {ALL: nf >= 0}).items():
            clicks, impressions = (later[name].to_numpy() * inside for name in ("clicks", "impressions"))
            k, n = int(clicks.sum()), int(impressions.sum())
            reason = "no impressions" if n == 0 else "no clicks" if k == 0 else "only clicks" if k == n else ""
            rows += [(by, cut, name, r.auc(clicks, impressions), n, k, reason) for name, r in rankings.items()]
    return pd.DataFrame(rows, columns=["by", "cut", "model", "auc", "impressions", "clicks", "reason"])


def summarize(scores: Scores, log: pd.DataFrame, count: int = 200) -> pd.DataFrame:
    """One row a model: AUC and its difference from the first model's, log loss and calibration.

    Intervals resample whole queries, since a query's impressions are not independent; or rows, if
    the log names no queries.
    """
    clicks, impressions = log["clicks"].to_numpy(), log["impressions"].to_numpy()
    rankings = [Ranking(values) for values in scores.values()]
    values = np.array([ranking.auc(clicks, impressions) for ranking in rankings])
    estimates = np.full((1, len(scores)), np.nan)
    if not np.isnan(values).any():
        groups = item_ids(log, "query") if "query" in log else np.arange(len(log))
        estimates = np.array([[r.auc(w * clicks, w * impressions) for r in rankings] for w in resamples(groups, count)])
    table = pd.DataFrame(compared(values, estimates, 0)).rename(columns={"value": "auc"})
    table.insert(0, "model", list(scores))
    return table.assign(
        log_loss=[log_loss(values, clicks, impressions) for values in scores.values()],
        calibration=[calibration(values, clicks, impressions) for values in scores.values()],
        impressions=int(impressions.sum()),
        clicks=int(clicks.sum()),
    )
