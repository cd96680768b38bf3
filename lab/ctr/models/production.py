"""Our stand-in for a search engine's model. It learns and predicts in `lab.ctr.baselines.production`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lab.ctr.logs.column_names import CATEGORIES
from lab.ctr.models.base import ClickModel, Trained, Training

if TYPE_CHECKING:
    import pandas as pd

    from lab.ctr.baselines.production import Production
    from lab.ctr.reading import Reading
    from lab.storage.runs import Run


class ProductionModel(ClickModel):
    name = "production"
    title = "Production"
    description = "Boosted trees on past click rates, text features and position."
    version = 1
    color = "#7B52AB"
    marker = "star"
    sides = ()
    reads = ("position", *CATEGORIES)

    def fit(self, training: Training) -> tuple[Trained, pd.DataFrame]:
        from lab.ctr.baselines.production import train_production

        return train_production(training.split, training.settings["seed"], training.progress)

    def load(self, run: Run) -> Trained:
        from lab.ctr.baselines.production import Production

        return Production.load(run)

    def reading(self, trained: Production, text: str, is_query: bool) -> Reading:
        from lab.ctr.reading import by_vocabulary

        return by_vocabulary(text, trained.words)
