"""Which of a model's words may be shown as neighbors."""

from collections.abc import Collection
from weakref import WeakKeyDictionary

import numpy as np

from lab.embeddings.vectors import Vectors
from lab.readers.text.offensive import offensive_words
from lab.readers.text.tokens import tokenize

_inoffensive: WeakKeyDictionary[Vectors, np.ndarray] = WeakKeyDictionary()


def allowed_words(vectors: Vectors, min_count: int = 0, hidden: Collection[str] = ()) -> np.ndarray:
    """A mask over the vocabulary. A hidden word is hidden with capitals too, and so is any phrase that holds it."""
    allowed = vectors.counts >= min_count
    if hidden:
        banned = frozenset(hidden)
        parts = ([word.lower()] if word.isalnum() else tokenize(word) for word in vectors.words)
        allowed &= np.fromiter(map(banned.isdisjoint, parts), bool)
    return allowed


def shown_words(vectors: Vectors, min_count: int = 0, show_offensive: bool = False) -> np.ndarray:
    """`allowed_words`, without the offensive ones unless they are asked for."""
    frequent = allowed_words(vectors, min_count)
    if show_offensive:
        return frequent
    if vectors not in _inoffensive:
        _inoffensive[vectors] = allowed_words(vectors, hidden=offensive_words())
    return frequent & _inoffensive[vectors]
