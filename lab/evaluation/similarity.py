"""Word similarity: Spearman's ρ between cosines and people's ratings."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lab.embeddings.vectors import Vectors, unit
from lab.metrics.intervals import compared, resamples


def evaluate_similarity(models: Mapping[str, Vectors], pairs: pd.DataFrame) -> pd.DataFrame:
    """One row a model, scored on the pairs that all models can answer. Differences are from the first."""
    cosines, covered = np.zeros((len(pairs), len(models))), np.zeros((len(pairs), len(models)), dtype=bool)
    for i, vectors in enumerate(models.values()):
        first, second = (unit(vectors.lookup(pairs[side].tolist())) for side in ("first", "second"))
        cosines[:, i], covered[:, i] = (first * second).sum(axis=1), first.any(axis=1) & second.any(axis=1)
    shared = covered.all(axis=1)
    columns = np.column_stack([pairs["rating"], cosines])[shared]

    values = estimates = np.full((1, len(models)), np.nan)
    if len(columns) >= 3:
        values = _spearman(columns)[None]
        items = np.unique(columns, axis=0, return_inverse=True)[1]  # sorted, so that row order cannot matter
        estimates = np.array([_spearman(np.repeat(columns, drawn, axis=0)) for drawn in resamples(items, 500)])
    return pd.DataFrame(compared(values[0], estimates, 0)).assign(
        model=list(models),
        metric="spearman",
        scored=shared.sum(),
        covered=covered.sum(axis=0),
        asked=len(pairs),
    )


def _spearman(columns: np.ndarray) -> np.ndarray:
    """ρ of the first column with each other one; NaN for a constant column."""
    ranks = pd.DataFrame(columns).rank().to_numpy()
    ranks = ranks - ranks.mean(axis=0)
    lengths = np.linalg.norm(ranks, axis=0)
    return ranks[:, 0] @ ranks[:, 1:] / np.where(lengths[0] * lengths[1:] > 0, lengths[0] * lengths[1:], np.nan)
