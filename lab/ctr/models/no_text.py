"""The baseline without text: logistic regression on where an ad was shown, and whose it is.

It has a weight for each position, advertiser, campaign, ad group and match type that the log names.
A text model that does no better has learned nothing from the words.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lab.ctr.logs.click_table import CATEGORIES
from lab.ctr.logs.splits import Split, counts
from lab.ctr.models.base import ClickModel, Trained, Training
from lab.embeddings.vectors import Vectors
from lab.matching import logistic
from lab.storage.runs import Contents, Run


@dataclass(frozen=True)
class NoText:
    levels: pd.DataFrame  # `column` and `value`, one row a weight
    weights: np.ndarray

    @property
    def columns(self) -> list[str]:
        return self.levels["column"].unique().tolist()

    def predict(self, log: pd.DataFrame) -> np.ndarray:
        return logistic.probability(_one_hot(self.levels, log), self.weights)

    def contents(self) -> Contents:
        return Contents({"weights": self.weights}, {"levels": self.levels}, {"parameters": len(self.levels) + 1})

    @classmethod
    def load(cls, run: Run) -> "NoText":
        return cls(run.table("levels"), run.array("weights"))


def _one_hot(levels: pd.DataFrame, log: pd.DataFrame) -> sparse.csr_array:
    """[rows, levels + 1] A new value is all zeros. An empty last column keeps it a matrix without levels."""
    from sklearn.preprocessing import OneHotEncoder

    empty = sparse.csr_array((len(log), 1))
    if levels.empty:
        return empty
    columns = levels["column"].unique().tolist()
    categories = [levels["value"][levels["column"] == column].tolist() for column in columns]
    encoder = OneHotEncoder(categories=categories, handle_unknown="ignore")
    coded = encoder.fit_transform(log[columns].astype(str))
    return sparse.csr_array(sparse.hstack([coded, empty], format="csr"))


def _summed(log: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    if not columns:
        return log
    return log.groupby(columns, as_index=False)[["clicks", "impressions"]].sum()


def train_no_text(split: Split, columns: Sequence[str]) -> tuple[NoText, pd.DataFrame]:
    present = [column for column in columns if column in split.train]
    train = _summed(split.train, present)
    validation = _summed(split.validation, present)
    rows = [(column, str(value)) for column in present for value in train[column].unique()]
    levels = pd.DataFrame(rows, columns=["column", "value"], dtype=str)
    examples = (_one_hot(levels, train), *counts(train))
    held_out = (_one_hot(levels, validation), *counts(validation))
    weights, history = logistic.tune(examples, held_out)
    return NoText(levels, weights), history


class NoTextModel(ClickModel):
    name = "no-text"
    title = "No text"
    description = "Logistic regression on where an ad was shown, and whose it is."
    version = 1
    color = "#888888"
    marker = "x"
    dash = "dot"
    sides = ()
    reads_text = False
    reads = ("position", *CATEGORIES)

    def fit(self, training: Training) -> tuple[Trained, pd.DataFrame]:
        return train_no_text(training.split, self.reads)

    def load(self, run: Run) -> Trained:
        return NoText.load(run)

    def note(self, log: pd.DataFrame, options: dict[str, Any], vectors: Vectors | None) -> str | None:
        present = [column.replace("_", " ") for column in self.reads if column in log]
        if not present:
            return f"{self.title} reads nothing, and predicts one rate."
        return f"{self.title} reads only: {', '.join(present)}."
