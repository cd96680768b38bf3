"""Result tables laid out for reading."""

import pandas as pd

from lab.ctr.settings import TITLES
from lab.figures.numbers import difference, number, with_interval


def _differences(rows: pd.DataFrame) -> list[str]:
    return [difference(row.difference, row.difference_low, row.difference_high) for row in rows.itertuples()]


def misspelling_scores(summary: pd.DataFrame, k: int, reference: str) -> pd.DataFrame:
    """From `evaluation.neighborhoods.summarize`, which was given the same `reference`."""
    columns = {"model": summary["model"].unique().tolist()}
    for metric, rows in summary[summary["k"] == k].groupby("metric", sort=False):
        columns[f"{metric}@{k} (95% interval)"] = [with_interval(r.value, r.low, r.high) for r in rows.itertuples()]
        columns[f"{metric} against {reference}"] = _differences(rows)
    return pd.DataFrame(columns)


def click_scores(summary: pd.DataFrame) -> pd.DataFrame:
    """From `evaluation.clicks.summarize`, the best AUC first."""
    rows = summary.sort_values("auc", ascending=False, kind="stable")
    return pd.DataFrame(
        {
            "model": [TITLES.get(name, name) for name in rows["model"]],
            "AUC (95% interval)": [with_interval(row.auc, row.low, row.high) for row in rows.itertuples()],
            f"AUC against {summary['model'].iloc[0]}": _differences(rows),
            "log loss": [number(value, 4) for value in rows["log_loss"]],
            "calibration": [number(value, 2) for value in rows["calibration"]],
        }
    )


def word_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """From `lab.evaluate`: a row a model, and for each benchmark its first metric and the difference in it."""
    columns = {"model": scores["model"].unique().tolist()}
    for benchmark, rows in scores.groupby("benchmark", sort=False):
        rows = rows[rows["metric"] == rows["metric"].iloc[0]]
        columns[str(benchmark)] = [number(value) for value in rows["value"]]
        columns[f"{benchmark} against {columns['model'][0]}"] = _differences(rows)
    return pd.DataFrame(columns)


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """Any experiment's table as text. A comparison's values stand with their intervals, and its seeds as a range."""

    def text(cell: object) -> str:
        if isinstance(cell, float):
            return "" if pd.isna(cell) else f"{round(cell, 3):g}"
        return f"{cell:,}" if isinstance(cell, int) else str(cell)

    if "verdict" not in table:
        return table.astype(object).map(text)
    rows = list(table.itertuples())
    return (
        table.loc[:, :"model"]
        .astype(object)
        .map(text)
        .assign(
            **{
                "value (95% interval)": [with_interval(row.value, row.low, row.high) for row in rows],
                "seeds": [
                    f"{r.seeds}: {number(r.seed_low)} to {number(r.seed_high)}" if r.seeds > 1 else "1" for r in rows
                ],
                "against": table["against"].where(table["model"] != table["against"], ""),
                "difference": _differences(table),
                "verdict": table["verdict"],
                "items": table["items"].astype(object).map(text),
            }
        )
    )
