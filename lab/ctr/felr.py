"""FELR, the feature-engineered logistic regression: P(click) = σ(w · x + b) over `features`.

It reads text only. The strength of its L2 penalty is chosen on the validation period.
"""

import warnings
from dataclasses import asdict, dataclass, fields

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from lab.ctr.features import Statistics, dense_features, word_pairs
from lab.ctr.pairs import Pairs, distinct_pairs
from lab.metrics.auc import log_loss
from lab.progress import Report, silent
from lab.runs import Contents, Run

INVERSE_PENALTIES = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)  # scikit-learn's C, tried until the loss rises


@dataclass(frozen=True)
class Felr:
    statistics: Statistics
    scaling: np.ndarray  # [2, dense features] mean and standard deviation
    weights: np.ndarray  # the intercept last

    def predict(self, log: pd.DataFrame) -> np.ndarray:
        pairs = distinct_pairs(log)
        x = _design(pairs, dense_features(pairs, self.statistics), self.scaling)
        return expit(x @ self.weights[:-1] + self.weights[-1])[pairs.of_row]

    def contents(self) -> Contents:
        used = np.flatnonzero(self.weights)  # most word-pair buckets are empty
        arrays = asdict(self.statistics) | {"scaling": self.scaling, "used": used, "weights": self.weights[used]}
        return Contents(arrays, facts={"features": len(self.weights), "parameters": len(used)})

    @classmethod
    def load(cls, run: Run) -> "Felr":
        weights = np.zeros(run.facts["features"])
        weights[run.array("used")] = run.array("weights")
        return cls(Statistics(*(run.array(f.name) for f in fields(Statistics))), run.array("scaling"), weights)


def _design(pairs: Pairs, dense: np.ndarray, scaling: np.ndarray) -> sparse.csr_array:
    return sparse.hstack([sparse.csr_array((dense - scaling[0]) / scaling[1]), word_pairs(pairs)], format="csr")


def train_felr(train: pd.DataFrame, validation: pd.DataFrame, report: Report = silent) -> tuple[Felr, pd.DataFrame]:
    """The model at its best penalty, and the validation loss of each penalty tried."""
    pairs, held_out = distinct_pairs(train), distinct_pairs(validation)
    statistics = Statistics.fit(pairs)
    dense = dense_features(pairs, statistics)
    scaling = np.stack([dense.mean(axis=0), np.where(dense.std(axis=0) > 1e-9, dense.std(axis=0), 1)])
    x_held_out = _design(held_out, dense_features(held_out, statistics), scaling)

    # A pair is a positive example weighted by its clicks, and a negative one weighted by the rest.
    clicks, impressions = (counts[:, 0] for counts in pairs.count(train))
    weights = np.concatenate([clicks, impressions - clicks])
    examples = np.flatnonzero(weights)
    x = _design(pairs, dense, scaling)[examples % len(pairs)]

    regression = LogisticRegression(solver="newton-cg", warm_start=True, tol=1e-5)
    tried: list[tuple[float, float]] = []
    for number, c in enumerate(INVERSE_PENALTIES, 1):
        report(number / (len(INVERSE_PENALTIES) + 1), f"C = {c}")
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            regression.set_params(C=c).fit(x, examples < len(pairs), weights[examples])
        predicted = regression.predict_proba(x_held_out)[held_out.of_row, 1]
        tried.append((c, log_loss(predicted, validation["clicks"].to_numpy(), validation["impressions"].to_numpy())))
        if number > 1 and tried[-1][1] > tried[-2][1]:
            break
        model = Felr(statistics, scaling, np.append(regression.coef_[0], regression.intercept_))
    history = pd.DataFrame(tried, columns=["c", "validation_loss"])
    history["kept"] = history.index == history["validation_loss"].idxmin()
    report(1.0, f"validation loss {history['validation_loss'].min():.4f}")
    return model, history
