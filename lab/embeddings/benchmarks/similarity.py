"""Word similarity: Spearman's ρ between cosines and people's ratings."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lab.embeddings.benchmarks.scores import Scores, answered
from lab.embeddings.vectors import Vectors, unit


def cosines(vectors: Vectors, pairs: pd.DataFrame) -> np.ndarray:
    """NaN for a pair with an unknown word."""
    first = unit(vectors.lookup(pairs["first"].tolist(), from_parts=False))  # [pairs, dim]
    second = unit(vectors.lookup(pairs["second"].tolist(), from_parts=False))  # [pairs, dim]
    known = first.any(axis=1) & second.any(axis=1)
    return np.where(known, (first * second).sum(axis=1), np.nan)


def evaluate_similarity(models: Mapping[str, Vectors], pairs: pd.DataFrame) -> pd.DataFrame:
    """One row a model, scored on the pairs that all models can answer. Differences are from the first."""
    found = {name: [cosines(vectors, pairs)] for name, vectors in models.items()}
    return Scores.of_cosines(found, pairs["rating"].to_numpy()).summary("spearman", answered(found))
