"""FELR, the feature-engineered logistic regression: P(click) = σ(w · x + b) over `features`.

It reads text only. The strength of its L2 penalty is chosen on the validation period.
"""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from lab.ctr.features import Statistics, dense_features, word_pairs
from lab.ctr.logs.pairs import Pairs, distinct_pairs
from lab.ctr.logs.splits import counts
from lab.ctr.models.base import ClickModel, Reading, Trained, Training, by_vocabulary, vocabulary
from lab.matching import logistic
from lab.storage.runs import Contents, Run


@dataclass(frozen=True)
class Felr:
    statistics: Statistics
    scaling: np.ndarray  # [2, dense features] mean and standard deviation
    weights: np.ndarray  # the intercept last
    words: frozenset[str] | None = None  # of the training log; a run may not name them
    columns = ()

    def predict(self, log: pd.DataFrame) -> np.ndarray:
        pairs = distinct_pairs(log)
        dense = dense_features(pairs, self.statistics).to_numpy()
        x = _design(pairs, dense, self.scaling)
        return logistic.probability(x, self.weights)[pairs.of_row]

    def contents(self) -> Contents:
        used = np.flatnonzero(self.weights)  # most word-pair buckets are empty
        arrays = asdict(self.statistics) | {"scaling": self.scaling, "used": used, "weights": self.weights[used]}
        contents = Contents(arrays, facts={"features": len(self.weights), "parameters": len(used)})
        if self.words is not None:
            contents.tables["log_words"] = pd.DataFrame({"word": sorted(self.words)}, dtype=str)
            contents.facts["log_words"] = len(self.words)
        return contents

    @classmethod
    def load(cls, run: Run) -> "Felr":
        weights = np.zeros(run.facts["features"])
        weights[run.array("used")] = run.array("weights")
        words = frozenset(run.table("log_words")["word"]) if "log_words" in run.facts else None
        return cls(Statistics.load(run), run.array("scaling"), weights, words)


def _design(pairs: Pairs, dense: np.ndarray, scaling: np.ndarray) -> sparse.csr_array:
    mean, deviation = scaling
    standardized = sparse.csr_array((dense - mean) / deviation)
    return sparse.hstack([standardized, word_pairs(pairs)], format="csr")


class FelrModel(ClickModel):
    name = "felr"
    title = "FELR"
    description = "Logistic regression on hand-made features of the texts."
    version = 1
    color = "#009E73"
    marker = "square"

    def fit(self, training: Training) -> tuple[Felr, pd.DataFrame]:
        split = training.split
        pairs = distinct_pairs(split.train)
        statistics = Statistics.fit(pairs)
        dense = dense_features(pairs, statistics).to_numpy()
        deviation = dense.std(axis=0)
        deviation[deviation <= 1e-9] = 1  # a constant feature
        scaling = np.stack([dense.mean(axis=0), deviation])
        x = _design(pairs, dense, scaling)
        train = (x, *pairs.totals(split.train))

        held_out = distinct_pairs(split.validation)
        held_out_dense = dense_features(held_out, statistics).to_numpy()
        held_out_x = _design(held_out, held_out_dense, scaling)
        validation = (held_out_x[held_out.of_row], *counts(split.validation))

        weights, history = logistic.tune(train, validation, training.progress)
        words = vocabulary([*pairs.queries, *pairs.ad_texts])
        return Felr(statistics, scaling, weights, words), history

    def load(self, run: Run) -> Trained:
        return Felr.load(run)

    def reading(self, trained: Felr, text: str, is_query: bool) -> Reading:
        return Reading() if trained.words is None else by_vocabulary(text, trained.words)
