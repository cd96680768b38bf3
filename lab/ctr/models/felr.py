"""The thesis's text baseline. It learns and predicts in `lab.ctr.baselines.felr`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lab.ctr.models.base import ClickModel, Trained, Training

if TYPE_CHECKING:
    import pandas as pd

    from lab.ctr.baselines.felr import Felr
    from lab.ctr.reading import Reading
    from lab.storage.runs import Run


class FelrModel(ClickModel):
    name = "felr"
    title = "FELR"
    description = "Logistic regression on hand-made features of the texts."
    version = 1
    color = "#009E73"
    marker = "square"

    def fit(self, training: Training) -> tuple[Trained, pd.DataFrame]:
        from lab.ctr.baselines.felr import train_felr

        return train_felr(training.split, training.progress)

    def load(self, run: Run) -> Trained:
        from lab.ctr.baselines.felr import Felr

        return Felr.load(run)

    def reading(self, trained: Felr, text: str, is_query: bool) -> Reading:
        from lab.ctr.reading import Reading, by_vocabulary

        return Reading() if trained.words is None else by_vocabulary(text, trained.words)
