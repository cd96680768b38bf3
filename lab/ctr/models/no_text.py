"""The baseline of every comparison. It learns and predicts in `lab.ctr.baselines.no_text`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lab.ctr.logs.column_names import CATEGORIES
from lab.ctr.models.base import ClickModel, Trained, Training

if TYPE_CHECKING:
    import pandas as pd

    from lab.embeddings.vectors import Vectors
    from lab.storage.runs import Run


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
        from lab.ctr.baselines.no_text import train_no_text

        return train_no_text(training.split, self.reads)

    def load(self, run: Run) -> Trained:
        from lab.ctr.baselines.no_text import NoText

        return NoText.load(run)

    def note(self, log: pd.DataFrame, options: dict[str, Any], vectors: Vectors | None) -> str | None:
        present = [column.replace("_", " ") for column in self.reads if column in log]
        if not present:
            return f"{self.title} reads nothing, and predicts one rate."
        return f"{self.title} reads only: {', '.join(present)}."
