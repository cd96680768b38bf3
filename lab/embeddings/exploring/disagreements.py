"""The words whose neighbors differ most between two models."""

import numpy as np
import pandas as pd

from lab.embeddings.phrases import JOINER
from lab.embeddings.vectors import Vectors, unit
from lab.errors import LabError

COMPARED = 3000  # words at most
FREQUENT = 50  # times in each model's corpus. A rarer word's neighbors differ even between two runs of one method.
FEWEST = 100  # If fewer words are that frequent, the most frequent ones are compared.
NEIGHBORS = 10  # of each word
LISTED = 4  # of those neighbors


def frequent_in_both(first: Vectors, second: Vectors, allowed: list[np.ndarray]) -> pd.DataFrame:
    """Each `word`, and its `count` in the model that saw it less. `allowed` has a mask for each model."""
    both = pd.merge(_vocabulary(first)[allowed[0]], _vocabulary(second)[allowed[1]], on="word")
    is_word = [len(word) > 1 and word.replace(JOINER, "").isalpha() for word in both["word"]]  # no size or code
    both = both.loc[is_word].drop_duplicates("word")
    if len(both) < 3:
        raise LabError("These two models share fewer than three words that may be shown.")
    both["count"] = np.minimum(both["count_x"], both["count_y"])
    both["row"] = np.maximum(both["row_x"], both["row_y"])
    least = min(FREQUENT, both["count"].nlargest(FEWEST).min())
    return both[both["count"] >= least].nsmallest(COMPARED, "row")[["word", "count"]]


def _vocabulary(vectors: Vectors) -> pd.DataFrame:
    words = [word.lower() for word in vectors.words]
    return pd.DataFrame({"word": words, "count": vectors.counts, "row": np.arange(len(words))})


def disagreements(first: Vectors, second: Vectors, words: list[str]) -> pd.DataFrame:
    """Each `word`, and how many of its nearest among these words are `shared` by the two models, the fewest first."""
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
    return pd.DataFrame({"word": words, "shared": shared}).iloc[order].reset_index(drop=True)


def neighbors_side_by_side(words: list[str], models: dict[str, Vectors], allowed: list[np.ndarray]) -> pd.DataFrame:
    """As `disagreements`, with neighbors from all that each model's mask allows, and a column that lists a few."""
    rows = []
    for word in words:
        first, second = (
            vectors.nearest(vectors.vector(word), NEIGHBORS, [word], mask)["word"].tolist()
            for vectors, mask in zip(models.values(), allowed, strict=True)
        )
        rows.append((word, len(set(first) & set(second)), ", ".join(first[:LISTED]), ", ".join(second[:LISTED])))
    table = pd.DataFrame(rows, columns=["word", "shared", *(f"nearest in {name}" for name in models)])
    return table.sort_values("shared", kind="stable", ignore_index=True)


def _cosines(vectors: Vectors, words: list[str]) -> np.ndarray:
    points = unit(vectors.lookup(words))  # [words, dim]
    cosines = points @ points.T
    np.fill_diagonal(cosines, -2)  # below any cosine, so that no word is its own neighbor
    return cosines


def _nearest(cosines: np.ndarray) -> np.ndarray:
    """[words, k] each word's neighbors, in no order."""
    k = min(NEIGHBORS, len(cosines) - 1)
    return np.argpartition(-cosines, k - 1)[:, :k]
