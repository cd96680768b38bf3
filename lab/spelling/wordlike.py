"""How much a spelling looks like a word of the vocabulary: the probability of each letter after the three before."""

import numpy as np

from lab.spelling.letters import CLASSES, Letters

HISTORY = 3
SMOOTHING = 10  # A history that was seen this often weighs as much as the shorter one that it backs off to.


class LetterModel:
    def __init__(self, words: Letters) -> None:
        counts = np.bincount(_windows(words), minlength=CLASSES ** (HISTORY + 1))
        counts = counts.reshape([CLASSES] * (HISTORY + 1))
        chances = np.full(CLASSES, 1 / CLASSES)
        for forgotten in range(HISTORY, -1, -1):
            seen = counts.sum(axis=tuple(range(forgotten)))
            chances = (seen + SMOOTHING * chances) / (seen.sum(axis=-1, keepdims=True) + SMOOTHING)
        self.log_chances = np.log(chances).astype(np.float32).ravel()

    def log_probabilities(self, typed: Letters) -> np.ndarray:
        """[typed]"""
        return np.add.reduceat(self.log_chances[_windows(typed)], typed.edges[:-1])


def _windows(words: Letters) -> np.ndarray:
    """Each letter, and each word's end, with its history as one number. A history starts at its word's edge."""
    places = np.arange(1, len(words.classes))
    own_edges = np.repeat(words.edges[:-1], np.diff(words.edges))
    windows = np.zeros(len(places), dtype=np.int64)
    for back in range(HISTORY, -1, -1):
        windows = windows * CLASSES + words.classes[np.maximum(places - back, own_edges)]
    return windows
