"""The words whose neighbors differ most between two models."""

import numpy as np
import pandas as pd

from lab.embeddings.vectors import Vectors, unit
from lab.errors import LabError

COMPARED = 3000  # the most frequent words that both models know
NEIGHBORS = 10  # of each word
LISTED = 4  # of those neighbors


def disagreements(first: Vectors, second: Vectors, allowed: np.ndarray | None = None) -> pd.DataFrame:
    """Frequent words, from the one with the fewest neighbors `shared` by the two models, with some of each one's.

    `allowed` is a mask over the first model's vocabulary.
    """
    candidates = [word for row, word in enumerate(first.words[: 10 * COMPARED]) if allowed is None or allowed[row]]
    words = [word for word in candidates if word.isalpha() and second.row(word) is not None][:COMPARED]
    if len(words) < 3:
        raise LabError("These two models share fewer than three words.")
    first_cosines = _cosines(first, words)  # [words, words]
    second_cosines = _cosines(second, words)
    first_near = _nearest(first_cosines)  # [words, k]
    second_near = _nearest(second_cosines)
    shared = (first_near[:, :, None] == second_near[:, None, :]).sum(axis=(1, 2))  # [words]

    # Ties go to the word whose neighbors lose the most cosine in the other model.
    gaps = first_cosines - second_cosines
    first_loses = np.take_along_axis(gaps, first_near, axis=1).sum(axis=1)  # [words]
    second_loses = -np.take_along_axis(gaps, second_near, axis=1).sum(axis=1)
    order = np.lexsort((-(first_loses + second_loses), shared))

    table = pd.DataFrame({"word": words, "shared": shared})
    for name, near in (("first", first_near), ("second", second_near)):
        table[name] = [", ".join(words[i] for i in row[:LISTED]) for row in near]
    return table.iloc[order].reset_index(drop=True)


def neighbors_side_by_side(words: list[str], models: list[Vectors], allowed: list[np.ndarray]) -> pd.DataFrame:
    """The columns of `disagreements` for two models, with neighbors from all that each one's mask allows."""
    rows = []
    for word in words:
        first, second = (
            vectors.nearest(vectors.vector(word), NEIGHBORS, [word], mask)["word"].tolist()
            for vectors, mask in zip(models, allowed, strict=True)
        )
        rows.append((word, len(set(first) & set(second)), ", ".join(first[:LISTED]), ", ".join(second[:LISTED])))
    table = pd.DataFrame(rows, columns=["word", "shared", "first", "second"])
    return table.sort_values("shared", kind="stable", ignore_index=True)


def _cosines(vectors: Vectors, words: list[str]) -> np.ndarray:
    points = unit(vectors.lookup(words))  # [words, dim]
    cosines = points @ points.T
    np.fill_diagonal(cosines, -2)  # below any cosine, so that no word is its own neighbor
    return cosines


def _nearest(cosines: np.ndarray) -> np.ndarray:
    """[words, k] each word's neighbors, the nearest first."""
    k = min(NEIGHBORS, len(cosines) - 1)
    near = np.argpartition(-cosines, k - 1)[:, :k]
    order = np.argsort(-np.take_along_axis(cosines, near, axis=1))
    return np.take_along_axis(near, order, axis=1)
