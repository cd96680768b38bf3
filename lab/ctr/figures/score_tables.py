"""Scores of click models, laid out for reading."""

import pandas as pd

from lab.plotting.numbers import number, with_interval
from lab.plotting.styles import title_of
from lab.plotting.tables import differences_of


def click_scores(summary: pd.DataFrame) -> pd.DataFrame:
    """From `evaluation.scoring.Scored`, the best AUC first."""
    rows = summary.sort_values("auc", ascending=False, kind="stable")
    columns = {
        "model": [title_of(name) for name in rows["model"]],
        "AUC (95% interval)": [with_interval(row.auc, row.low, row.high) for row in rows.itertuples()],
    }
    if len(rows) > 1:
        columns[f"AUC against {title_of(rows['against'].iloc[0])}"] = differences_of(rows)
        columns["verdict"] = rows["verdict"].tolist()
    if "log_loss" in rows:
        columns["log loss"] = [number(value, 4) for value in rows["log_loss"]]
        columns["calibration"] = [number(value, 2) for value in rows["calibration"]]
    return pd.DataFrame(columns)


def scores_within_tests(tests: pd.DataFrame) -> pd.DataFrame:
    """From `evaluation.clicks.within_tests`: a row a model, the best on all pairs first, and a column a metric."""
    columns = {}
    for metric, rows in tests.groupby("metric", sort=False):
        heading = f"{rows['pairs'].iloc[0]:,} {metric}" if "pairs" in str(metric) else str(metric)
        form = _percent if metric == "clicks gained" else with_interval
        cells = {row.model: form(row.value, row.low, row.high) for row in rows.itertuples()}
        columns[heading.replace("all pairs", "pairs in all")] = cells
    best_first = tests[tests["metric"] == "all pairs"].sort_values("value", ascending=False, kind="stable")["model"]
    return pd.DataFrame(columns).loc[best_first].rename(index=title_of).rename_axis("model").reset_index()


def _percent(value: float, low: float, high: float) -> str:
    if pd.isna(value):
        return number(value)
    return f"{value:+.1%}" if pd.isna(low) else f"{value:+.1%} ({low:+.1%} to {high:+.1%})"
