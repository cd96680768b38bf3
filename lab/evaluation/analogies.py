"""Analogies: a is to b as c is to the word nearest b - a + c, other than those three."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lab.embeddings.vectors import Vectors, unit
from lab.metrics.intervals import compared, resampled_means
from lab.metrics.ranks import places, within


def evaluate_analogies(models: Mapping[str, Vectors], questions: pd.DataFrame) -> pd.DataFrame:
    """Two rows a model: accuracy on the questions that all models can answer, and on all that were asked."""
    right, covered = (np.array(part) for part in zip(*(_answer(v, questions) for v in models.values()), strict=True))
    # Questions are built from a few word pairs, so they are not independent: resample those pairs.
    word_pairs = np.column_stack([questions["a"] + " " + questions["b"], questions["c"] + " " + questions["d"]])
    tables = []
    for metric, items in {
        "accuracy": covered.all(axis=0),
        "accuracy of all": np.full(len(questions), True),
    }.items():
        values = estimates = np.full((1, len(models)), np.nan)
        if items.any():
            values = right[:, items].mean(axis=1)[None]
            estimates = resampled_means(right[:, items], word_pairs[items].astype(str), 500)
        tables.append(
            pd.DataFrame(compared(values[0], estimates, 0)).assign(
                model=list(models),
                metric=metric,
                scored=items.sum(),
                covered=covered.sum(axis=1),
                asked=len(questions),
            )
        )
    return pd.concat(tables, ignore_index=True)


def _answer(vectors: Vectors, questions: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """For each question: whether the model is right, and whether all four words are in its vocabulary."""
    rows = questions[list("abcd")].map(vectors.row).to_numpy(dtype=float, na_value=np.nan)
    covered = ~np.isnan(rows).any(axis=1)
    right = np.zeros(len(questions))
    for batch in vectors.batches(np.flatnonzero(covered)):
        words = rows[batch].astype(int)
        a, b, c = unit(vectors.matrix[words[:, :3].T])
        scores = vectors.similarities(b - a + c)
        np.put_along_axis(scores, words[:, :3], -np.inf, axis=1)
        right[batch] = within(*places(scores, words[:, 3]), k=1)
    return right, covered
