"""Scores of word vectors, laid out for reading."""

import pandas as pd

from lab.plotting.numbers import number, word_score
from lab.plotting.tables import differences_of


def misspelling_scores(summary: pd.DataFrame, k: int, reference: str) -> pd.DataFrame:
    """From `evaluation.neighborhoods.summarize`, which was given the same `reference`."""
    columns = {"model": summary["model"].unique().tolist()}
    for metric, rows in summary[summary["k"] == k].groupby("metric", sort=False):
        columns[f"{metric}@{k} (95% interval)"] = [word_score(r.value, r.low, r.high) for r in rows.itertuples()]
        columns[f"{metric} against {reference}"] = differences_of(rows)
    return pd.DataFrame(columns)


def word_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """From `lab.evaluate`: a row a model, and for each benchmark its first metric and the difference in it."""
    columns = {"model": scores["model"].unique().tolist()}
    for benchmark, rows in scores.groupby("benchmark", sort=False):
        rows = rows[rows["metric"] == rows["metric"].iloc[0]]
        columns[str(benchmark)] = [number(value) for value in rows["value"]]
        columns[f"{benchmark} against {columns['model'][0]}"] = differences_of(rows)
    return pd.DataFrame(columns)
