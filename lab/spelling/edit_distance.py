"""The baseline corrector: the word that is the fewest edits away, and among equals the most frequent.

An edit inserts, drops or replaces a character, or swaps two neighbors. That is the optimal string alignment distance.
"""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist, extractOne


def closest_word(typed: str, by_frequency: Sequence[str], most_edits: int) -> str:
    """The correction, or `typed` itself if no word is within `most_edits`. The most frequent word comes first."""
    found = extractOne(typed, by_frequency, scorer=OSA.distance, score_cutoff=most_edits)
    return found[0] if found else typed


def closeness(typed: Sequence[str], words: Sequence[str], counts: np.ndarray) -> np.ndarray:
    """[typed, words] Scores that rank every word by the same rule, the best highest. Capitals are ignored."""
    edits = cdist(typed, words, scorer=OSA.distance, processor=str.lower, dtype=np.int16, workers=-1)
    tie_breaker = counts / (counts.max() + 1)  # [words] It is below 1, so it never outweighs an edit.
    return tie_breaker - edits
