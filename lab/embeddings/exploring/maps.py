"""A word and its neighbors as points on a map.

`allowed` is a mask over a model's vocabulary: the words that may be shown.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lab.embeddings.vectors import Vectors, unit
from lab.readers.text.tokens import normalize

PCA = "PCA"
TSNE = "t-SNE"
FEWEST_FOR_TSNE = 5


def neighborhood_map(
    vectors: Vectors, word: str, k: int, method: str = PCA, dimensions: int = 2, allowed: np.ndarray | None = None
) -> pd.DataFrame:
    """The word, then its k neighbors: `word`, `similarity`, `x`, `y` and in three dimensions `z`.

    `attrs["axes"]` names the axes, and for PCA `attrs["explained"]` holds each one's share of the variance.
    """
    near = with_neighbors(vectors, word, k, allowed)
    points = unit(vectors.lookup(near["word"].tolist()))  # [words, dim]
    places, explained = _principal_components(points, dimensions)
    axes = [f"component {i} ({share:.0%} of the variance)" for i, share in enumerate(explained, 1)]
    if method == TSNE and len(points) >= FEWEST_FOR_TSNE:
        places = _tsne(points, places)
        axes = [f"t-SNE axis {i + 1} (no unit)" for i in range(dimensions)]
    near[list("xyz"[:dimensions])] = places
    near.attrs = {"explained": explained, "axes": axes}
    return near


def along_words(vectors: Vectors, words: pd.DataFrame, axes: Sequence[Sequence[str]]) -> pd.DataFrame:
    """A table with a `word` column gains `x` and `y`. An axis is one word, or two: from the first toward the second."""
    near = words.copy()
    points = unit(vectors.lookup(near["word"].tolist()))  # [words, dim]
    titles = []
    for name, ends in zip("xy", axes, strict=True):
        near[name] = points @ unit(vectors.vector(ends[-1]))
        title = f"cosine to “{ends[-1]}”"
        if len(ends) > 1:
            near[name] -= points @ unit(vectors.vector(ends[0]))
            title += f", less that to “{ends[0]}”"
        titles.append(title)
    near.attrs = {"axes": titles}
    return near


def with_neighbors(vectors: Vectors, word: str, k: int, allowed: np.ndarray | None) -> pd.DataFrame:
    near = vectors.nearest(vectors.vector(word), k, [word], allowed)
    row = vectors.row(word)
    spelling = normalize(word) if row is None else vectors.words[row]
    return pd.concat([pd.DataFrame({"word": [spelling], "similarity": 1.0}), near], ignore_index=True)


def _principal_components(points: np.ndarray, dimensions: int) -> tuple[np.ndarray, list[float]]:
    """[words, dimensions] places, and each axis's share of the variance. An axis too many for the points stays 0."""
    from sklearn import decomposition  # slow to import, and only a map needs it

    places = np.zeros((len(points), dimensions))
    explained = np.zeros(dimensions)
    if (points != points[0]).any():
        count = min(dimensions, *points.shape)
        pca = decomposition.PCA(count, svd_solver="full")
        places[:, :count] = pca.fit_transform(points)
        explained[:count] = pca.explained_variance_ratio_
    return places, explained.tolist()


def _tsne(points: np.ndarray, start: np.ndarray) -> np.ndarray:
    from sklearn import manifold

    perplexity = min(8, len(points) / 3)
    tsne = manifold.TSNE(
        start.shape[1], perplexity=perplexity, learning_rate=5, init=start * 1e-3, method="exact", max_iter=500
    )
    return tsne.fit_transform(points)
