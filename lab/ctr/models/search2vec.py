"""The thesis's baseline from sessions. It learns and predicts in `lab.ctr.baselines.search2vec`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lab.ctr.models.base import ClickModel, Trained, Training

if TYPE_CHECKING:
    import pandas as pd

    from lab.ctr.baselines.search2vec import Search2Vec
    from lab.ctr.reading import Reading
    from lab.embeddings.vectors import Vectors
    from lab.storage.runs import Run


class Search2VecModel(ClickModel):
    name = "search2vec"
    title = "Search2Vec"
    description = "Skip-gram over sessions, with a vector for each query and ad."
    version = 1
    color = "#CC79A7"
    marker = "triangle-up"
    reads = ("position", "session", "dwell")

    def fit(self, training: Training) -> tuple[Trained, pd.DataFrame]:
        from lab.ctr.baselines.search2vec import train_search2vec

        return train_search2vec(training.split, training.settings["seed"], training.progress)

    def load(self, run: Run) -> Trained:
        from lab.ctr.baselines.search2vec import Search2Vec

        return Search2Vec.load(run)

    def reading(self, trained: Search2Vec, text: str, is_query: bool) -> Reading:
        from lab.ctr.reading import by_vocabulary

        return by_vocabulary(text, trained.words)

    def note(self, log: pd.DataFrame, options: dict[str, Any], vectors: Vectors | None) -> str | None:
        if "session" in log:
            return None
        return f"The log has no sessions, so {self.title} learns from query-click pairs alone."
