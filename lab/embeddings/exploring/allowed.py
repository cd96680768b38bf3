"""Which of a model's words may be shown as neighbors."""

from collections.abc import Collection

import numpy as np

from lab.embeddings.vectors import Vectors


def allowed_words(vectors: Vectors, min_count: int = 0, hidden: Collection[str] = ()) -> np.ndarray:
    """A mask over the vocabulary. A hidden word is hidden with a capital too."""
    allowed = vectors.counts >= min_count
    for word in hidden:
        for form in (word, word.title()):
            row = vectors.row(form)
            if row is not None:
                allowed[row] = False
    return allowed
