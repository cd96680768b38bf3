"""A word's neighborhood laid flat."""

import numpy as np
import pandas as pd

from lab.data.text import normalize
from lab.embeddings.vectors import Vectors, unit


def neighborhood_map(vectors: Vectors, word: str, k: int) -> pd.DataFrame:
    """The word, then its k neighbors: `word`, `similarity`, and `x`, `y` along their two principal components.

    `attrs["explained"]` holds each axis's share of the variance.
    """
    near = pd.concat([pd.DataFrame({"word": [normalize(word)], "similarity": 1.0}), vectors.neighbors(word, k)])
    points = unit(vectors.lookup(near["word"].tolist()))
    u, spread, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    flat = np.pad(u * spread, ((0, 0), (0, 1)))[:, :2]  # one dimension still gives two axes
    near = near.assign(x=flat[:, 0], y=flat[:, 1]).reset_index(drop=True)
    near.attrs["explained"] = ((flat**2).sum(axis=0) / max((spread**2).sum(), 1e-12)).tolist()
    return near
