"""Gradient-boosted trees: fitted by scikit-learn, kept as plain arrays, so that saving them needs no pickle."""

from __future__ import annotations

from contextlib import nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import expit

from lab.matching.logistic import Examples, weighted
from lab.runtime.threads import one_thread

if TYPE_CHECKING:
    from sklearn.ensemble import HistGradientBoostingClassifier

DEPTH = 6
MOST_TREES = 300
PATIENCE = 10  # trees without a better validation loss
FEWEST_FOR_THREADS = 2_000_000  # rows times features. With fewer, threads mostly wait for each other.
ROWS_AT_ONCE = 256  # Predicting in small batches keeps the rows' nodes in the processor's cache.


def boost(train: Examples, validation: Examples, seed: int) -> HistGradientBoostingClassifier:
    from sklearn.ensemble import HistGradientBoostingClassifier

    x, y, weights = weighted(*validation)
    booster = HistGradientBoostingClassifier(
        max_iter=MOST_TREES,
        max_depth=DEPTH,
        l2_regularization=20.0,
        max_features=0.5,
        early_stopping=True,
        n_iter_no_change=PATIENCE,
        random_state=seed,
    )
    with one_thread() if train[0].size < FEWEST_FOR_THREADS else nullcontext():
        return booster.fit(*weighted(*train), X_val=x, y_val=y, sample_weight_val=weights)


@dataclass(frozen=True)
class Trees:
    """All nodes of all trees, end to end. A leaf's children are itself."""

    roots: np.ndarray  # [trees]
    feature: np.ndarray  # [nodes]
    threshold: np.ndarray
    children: np.ndarray  # [nodes, 2] for a feature up to the threshold, and above it
    value: np.ndarray
    start: np.ndarray  # [1] the logit before any tree

    @classmethod
    def of(cls, fitted: HistGradientBoostingClassifier) -> tuple[Trees, pd.DataFrame]:
        """The trees up to the best validation loss, and that loss tree by tree."""
        losses = -fitted.validation_score_[1:]
        kept = losses.argmin() + 1
        history = pd.DataFrame({"trees": np.arange(len(losses)) + 1, "validation_loss": losses})
        history["kept"] = history["trees"] == kept

        # scikit-learn has no public way to these trees. A test holds our predictions equal to its own.
        trees = [predictor.nodes for (predictor,) in fitted._predictors[:kept]]
        nodes = np.concatenate(trees)
        sizes = np.array([len(tree) for tree in trees])
        roots = np.cumsum(sizes) - sizes
        root_of_node = np.repeat(roots, sizes)
        children = np.column_stack([nodes["left"], nodes["right"]]) + root_of_node[:, None]
        leaves = np.flatnonzero(nodes["is_leaf"])
        children[leaves] = leaves[:, None]
        start = fitted._baseline_prediction[0]
        return cls(roots, nodes["feature_idx"], nodes["num_threshold"], children, nodes["value"], start), history

    def predict(self, x: np.ndarray) -> np.ndarray:
        batches = np.array_split(x, 1 + len(x) // ROWS_AT_ONCE)
        logits = np.concatenate([self._leaf_sums(rows) for rows in batches])
        return expit(self.start + logits)

    def _leaf_sums(self, rows: np.ndarray) -> np.ndarray:
        """Every row walks down every tree at once."""
        nodes = np.broadcast_to(self.roots, (len(rows), len(self.roots)))  # [rows, trees]
        row_starts = np.arange(len(rows))[:, None] * rows.shape[1]  # `take` counts through a flattened array
        for _ in range(DEPTH):
            values = rows.take(row_starts + self.feature.take(nodes))  # [rows, trees]
            above = values > self.threshold.take(nodes)
            nodes = self.children.take(2 * nodes + above)
        return self.value.take(nodes).sum(axis=1)
