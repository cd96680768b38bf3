"""Analogies: a is to b as c is to the word nearest b - a + c, other than those three."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lab.embeddings.benchmarks.scores import Scores, answered
from lab.embeddings.vectors import Vectors, unit
from lab.metrics.ranks import above_and_tied, within
from lab.readers.lists.analogy_lists import alternatives


def evaluate_analogies(models: Mapping[str, Vectors], questions: pd.DataFrame) -> pd.DataFrame:
    """Two rows a model: accuracy on the questions that all models can answer, and on all that were asked."""
    found = {name: [answers(vectors, questions)] for name, vectors in models.items()}
    unanswered_as_wrong = {name: [np.nan_to_num(right)] for name, (right,) in found.items()}
    groups = word_pairs(questions)
    tables = [
        Scores.of_means(found, groups).summary("accuracy", answered(found)),
        Scores.of_means(unanswered_as_wrong, groups).summary("accuracy of all", answered(found)),
    ]
    return pd.concat(tables, ignore_index=True)


def word_pairs(questions: pd.DataFrame) -> np.ndarray:
    """[questions, 2] Questions are built from a few word pairs, so they are not independent: resample these."""
    first_answers = questions["d"].map(lambda cell: alternatives(cell)[0]).astype(str)
    pairs = pd.concat([questions["a"] + " " + questions["b"], questions["c"] + " " + first_answers])
    return pd.factorize(pairs.str.lower(), sort=True)[0].reshape(2, -1).T


def answers(vectors: Vectors, questions: pd.DataFrame) -> np.ndarray:
    """Whether the model is right; NaN unless it knows all four words. A column `typed` is asked in place of `a`."""
    rows = questions[list("abc")].map(vectors.row).to_numpy(dtype=float, na_value=np.nan)
    accepted = [_accepted_rows(vectors, cell) for cell in questions["d"]]
    covered = ~np.isnan(rows).any(axis=1) & np.array([bool(found) for found in accepted], dtype=bool)
    right = np.full(len(questions), np.nan)
    for batch in vectors.batches(np.flatnonzero(covered)):
        words = rows[batch].astype(int)  # [batch, 3]
        a, b, c = unit(vectors.matrix[words.T])  # each [batch, dim]
        if "typed" in questions:
            a = unit(vectors.lookup(questions["typed"].iloc[batch].tolist(), from_parts=False))
        scores = vectors.similarities(b - a + c)  # [batch, words]
        np.put_along_axis(scores, words, -np.inf, axis=1)
        best = [max(accepted[i], key=found.__getitem__) for i, found in zip(batch, scores, strict=True)]
        above, tied = above_and_tied(scores, np.array(best))
        right[batch] = within(above, tied, k=1)
    return right


def _accepted_rows(vectors: Vectors, answer: str) -> list[int]:
    """Any of `buses/busses` is right."""
    rows = [vectors.row(word) for word in (answer, *alternatives(answer))]
    return [row for row in rows if row is not None]
