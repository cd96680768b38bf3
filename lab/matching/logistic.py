"""Logistic regression on counts, for FELR, the baseline without text, Search2Vec's calibration and the stacks.

Weights are one array, with the intercept last.
"""

import warnings
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from lab.metrics.auc import log_loss
from lab.runtime.progress import Progress, silent
from lab.runtime.threads import one_thread

INVERSE_PENALTIES = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)  # scikit-learn's C, tried until the loss rises
SHIFT_PRIOR = 30  # A validation period of about this many clicks moves a model's bias halfway.

Matrix: TypeAlias = np.ndarray | sparse.csr_array
Examples = tuple[Matrix, np.ndarray, np.ndarray]  # features, clicks, impressions


def weighted(x: Matrix, clicks: np.ndarray, impressions: np.ndarray) -> tuple[Matrix, np.ndarray, np.ndarray]:
    """For scikit-learn: a row is a positive example weighted by its clicks, and a negative one by the rest."""
    weights = np.concatenate([clicks, impressions - clicks]).astype(float)
    if not 0 < clicks.sum() < impressions.sum():  # a short validation period: add half an example of each kind
        weights += 0.5 / len(clicks)
    examples = np.flatnonzero(weights)
    rows = examples % len(clicks)
    is_click = examples < len(clicks)
    return x[rows], is_click, weights[examples]


def probability(x: Matrix, weights: np.ndarray) -> np.ndarray:
    return expit(x @ weights[:-1] + weights[-1])


def calibrating_shift(logits: np.ndarray, clicks: np.ndarray, impressions: np.ndarray) -> float:
    """What to add to all logits so that they predict as many clicks as there were, by Newton's method."""
    shift = 0.0
    for _ in range(8):
        p = expit(logits + shift)
        slope = (impressions * p - clicks).sum() + SHIFT_PRIOR * shift
        curvature = (impressions * p * (1 - p)).sum() + SHIFT_PRIOR
        shift -= float(np.clip(slope / curvature, -1, 1))
    return shift


def _path(examples: Examples, inverse_penalties: Iterable[float]) -> Iterator[np.ndarray]:
    """The weights at each penalty. Each fit starts from the last."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    regression = LogisticRegression(solver="newton-cg", warm_start=True, tol=1e-5)
    x, is_click, weights = weighted(*examples)
    for c in inverse_penalties:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), one_thread():
            regression.set_params(C=c).fit(x, is_click, weights)
        yield np.append(regression.coef_[0], regression.intercept_)


def fit(examples: Examples) -> np.ndarray:
    """For a few features, which need little penalty."""
    return next(_path(examples, [1.0]))


def tune(train: Examples, validation: Examples, progress: Progress = silent) -> tuple[np.ndarray, pd.DataFrame]:
    """The weights at the best L2 penalty, and the validation loss of each penalty tried."""
    x, clicks, impressions = validation
    losses: list[float] = []
    for c, weights in zip(INVERSE_PENALTIES, _path(train, INVERSE_PENALTIES), strict=True):
        losses.append(log_loss(probability(x, weights), clicks, impressions))
        progress(len(losses) / len(INVERSE_PENALTIES), f"C = {c}")
        if len(losses) > 1 and losses[-1] > losses[-2]:
            break
        best = weights
    history = pd.DataFrame({"c": INVERSE_PENALTIES[: len(losses)], "validation_loss": losses})
    history["kept"] = history.index == history["validation_loss"].idxmin()
    return best, history
