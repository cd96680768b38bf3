"""Gradient-boosted trees: fitted by scikit-learn, kept as plain arrays, so that saving them needs no pickle."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier

from lab.ctr.logistic import Examples, weighted

DEPTH, MOST_TREES, PATIENCE = 6, 300, 10


def boost(train: Examples, validation: Examples, seed: int) -> HistGradientBoostingClassifier:
    x, y, weights = weighted(*validation)
    return HistGradientBoostingClassifier(
        max_iter=MOST_TREES,
        max_depth=DEPTH,
        l2_regularization=20.0,
        max_features=0.5,
        early_stopping=True,
        n_iter_no_change=PATIENCE,
        random_state=seed,
    ).fit(*weighted(*train), X_val=x, y_val=y, sample_weight_val=weights)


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
    def of(cls, fitted: HistGradientBoostingClassifier) -> tuple["Trees", pd.DataFrame]:
        """The trees up to the best validation loss, and that loss tree by tree."""
        losses = -fitted.validation_score_[1:]
        trees = [predictor.nodes for (predictor,) in fitted._predictors[: losses.argmin() + 1]]
        sizes = np.array([len(tree) for tree in trees])
        nodes, roots = np.concatenate(trees), np.cumsum(sizes) - sizes
        children = np.column_stack([nodes["left"], nodes["right"]]) + np.repeat(roots, sizes)[:, None]
        children = np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children)
        parts = nodes["feature_idx"], nodes["num_threshold"], children, nodes["value"]
        history = pd.DataFrame({"trees": np.arange(len(losses)) + 1, "validation_loss": losses})
        return cls(roots, *parts, fitted._baseline_prediction[0]), history.assign(kept=history["trees"] == len(trees))

    def predict(self, x: np.ndarray) -> np.ndarray:
        logits = []
        for rows in np.array_split(x, 1 + len(x) // 256):
            nodes = np.broadcast_to(self.roots, (len(rows), len(self.roots)))  # [rows, trees]
            firsts = np.arange(len(rows))[:, None] * x.shape[1]
            for _ in range(DEPTH):
                above = rows.take(firsts + self.feature.take(nodes)) > self.threshold.take(nodes)
                nodes = self.children.take(2 * nodes + above)
            logits.append(self.value.take(nodes).sum(axis=1))
        return expit(self.start + np.concatenate(logits))
