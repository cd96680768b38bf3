"""Where the right answer ranks. Among tied candidates it is equally likely to stand at each of their ranks."""

import numpy as np


def above_and_tied(scores: np.ndarray, answers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For [items, candidates] scores: how many candidates beat the answer, and how many equal it (itself too).

    An answer that scores -inf was not found, and infinitely many beat it.
    """
    own = scores[np.arange(len(answers)), answers][:, None]
    above = np.where(np.isfinite(own[:, 0]), np.count_nonzero(scores > own, axis=1), np.inf)
    return above, np.count_nonzero(scores == own, axis=1)


def reciprocal_rank(above: np.ndarray, tied: np.ndarray, k: int) -> np.ndarray:
    """The expected 1/rank, counting 0 past k. Its mean is MRR@k."""
    harmonic = np.concatenate([[0], np.cumsum(1 / np.arange(1, k + 1))])
    first = np.minimum(above, k).astype(int)
    last = np.minimum(above + tied, k).astype(int)
    return (harmonic[last] - harmonic[first]) / tied


def within(above: np.ndarray, tied: np.ndarray, k: int) -> np.ndarray:
    """The chance of a rank within k. Its mean is coverage@k."""
    return np.clip((k - above) / tied, 0, 1)
