"""The yardstick that a skeptic asks for: correct a word by edit distance, then look it up."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from lab.embeddings.vectors import Vectors

YARDSTICK = "edit distance"


def closeness(vectors: Vectors, typed: Sequence[str]) -> np.ndarray:
    """[typed, words] Higher for fewer edits (a swap is one), and among equals for the more frequent word."""
    distances = cdist(typed, vectors.words, scorer=OSA.distance, processor=str.lower, dtype=np.int16, workers=-1)
    return vectors.counts / (vectors.counts.max() + 1) - distances


def with_spellcheck(vectors: Vectors) -> Vectors:
    """The same known words. Any other word gets the vector of the closest one."""
    corrected: dict[str, int] = {}

    def look_up(words: Sequence[str]) -> np.ndarray:
        new = sorted(set(words) - corrected.keys())
        for batch in vectors.batches(np.array(new, dtype=object)):
            closest = closeness(vectors, batch.tolist()).argmax(axis=1)
            corrected.update(zip(batch, closest, strict=True))
        return vectors.matrix[[corrected[word] for word in words]]

    return Vectors(vectors.words, vectors.matrix, vectors.counts, speller=look_up)
