"""What chance gives: a random vector for a word that has none, and the cosines of unrelated words."""

import zlib
from collections.abc import Sequence

import numpy as np

from lab.embeddings.vectors import unit

_SAMPLE = 1_000  # words


def random_vectors(words: Sequence[str], dim: int, drawn_as: type = np.float32) -> np.ndarray:
    """[words, dim] A float32 unit vector for each spelling, always the same one, and near no other.

    NumPy draws other numbers as float64 than as float32, so a saved model needs the `drawn_as` that it trained with.
    """
    seeds = [zlib.crc32(word.encode(errors="replace")) for word in words]
    rows = [np.random.default_rng(seed).standard_normal(dim, dtype=drawn_as) for seed in seeds]
    return unit(np.array(rows, dtype=np.float32).reshape(len(words), dim))


def center_and_spread(matrix: np.ndarray) -> tuple[np.ndarray, float]:
    """A model's mean unit vector, and the standard deviation of random words' cosines once that mean is subtracted.

    Some models' vectors all point much the same way, so a cosine says little until it is put on this scale.
    """
    sample = unit(matrix[:: max(1, len(matrix) // _SAMPLE)])  # [S, dim]
    center = sample.mean(axis=0)  # [dim]
    sample = unit(sample - center)
    cosines = (sample @ sample.T)[~np.eye(len(sample), dtype=bool)]  # [S · (S - 1)]
    spread = max(float(cosines.std()), 1e-6) if len(cosines) else 1.0
    return center, spread
