"""The baseline for vectors of misspellings: correct a word by edit distance, then look it up."""

from collections.abc import Sequence

import numpy as np

from lab.embeddings.vectors import Vectors
from lab.spelling.edit_distance import closeness

EDIT_DISTANCE = "edit distance"  # its name in tables


def with_spellcheck(vectors: Vectors) -> Vectors:
    """The same known words. Any other word gets the vector of the closest one."""
    corrected: dict[str, int] = {}

    def look_up(words: Sequence[str]) -> np.ndarray:
        new = sorted(set(words) - corrected.keys())
        for batch in vectors.batches(np.array(new, dtype=object)):
            closest = closeness(batch.tolist(), vectors.words, vectors.counts).argmax(axis=1)
            corrected.update(zip(batch, closest, strict=True))
        return vectors.matrix[[corrected[word] for word in words]]

    return Vectors(vectors.words, vectors.matrix, vectors.counts, speller=look_up)
