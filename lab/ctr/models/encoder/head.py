"""The head: one weight a feature, fitted by L-BFGS with an L2 penalty.

    z = Σ over the blocks of  features[row] · weights,     P(click) = σ(z + bias)

A block holds each distinct text once, however many rows of the log show it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lab.matching.logistic import Matrix

MOST_STEPS = 150  # at one penalty
Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]  # z -> the loss, and its gradient in z


@dataclass(frozen=True)
class Block:
    features: Matrix  # [items, width]
    of_row: np.ndarray  # [rows] each one's item


def logits(blocks: Sequence[Block], weights: np.ndarray) -> np.ndarray:
    """[rows] z."""
    z = np.zeros(len(blocks[0].of_row))
    start = 0
    for block in blocks:
        end = start + block.features.shape[1]
        of_item = block.features @ weights[start:end].astype(block.features.dtype)  # [items]
        z += of_item[block.of_row]
        start = end
    return z


def count_loss(z: np.ndarray, clicks: np.ndarray, impressions: np.ndarray) -> tuple[float, np.ndarray]:
    """Cross-entropy of k clicks in n impressions, n · softplus(z) - k · z, and its gradient in z."""
    value = impressions @ np.logaddexp(0, z) - clicks @ z
    return float(value), impressions * expit(z) - clicks


def fit(blocks: Sequence[Block], loss: Loss, penalty: float, start: np.ndarray | None = None) -> np.ndarray:
    """The weights that minimize loss(z) + penalty · ‖weights‖² / 2."""

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, by_row = loss(logits(blocks, weights))
        gradients = []
        for block in blocks:
            by_item = np.bincount(block.of_row, by_row, minlength=block.features.shape[0])
            gradients.append(block.features.T @ by_item.astype(block.features.dtype))
        return value + penalty * (weights @ weights) / 2, np.concatenate(gradients) + penalty * weights

    if start is None:
        start = np.zeros(sum(block.features.shape[1] for block in blocks))
    return minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": MOST_STEPS, "ftol": 1e-8}).x
