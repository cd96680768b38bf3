"""Rankers that use word vectors alone."""

import numpy as np

from lab.embeddings.vectors import Vectors, unit
from lab.readers.text.tokens import tokenize
from lab.retrieval.index import Index, word_counts
from lab.retrieval.mean_vectors import MeanVectors
from lab.retrieval.rankers.blend import THRESHOLDS
from lab.retrieval.rankers.hits import Hits, best
from lab.retrieval.two_tower.vectors import TEMPERATURE, words_in


def by_two_towers(index: Index, query: str, k: int) -> Hits:
    """With no corrector. After a click log, a score is P(document | query) = softmax(cosine / τ + log prior)."""
    assert index.towers is not None
    cosines = index.towers.cosines(query)
    if index.clicks is None or not cosines.any():
        return best(words_in(query), cosines, k)
    odds = np.exp(cosines.astype(float) / TEMPERATURE + index.towers.log_prior)
    return best(words_in(query), odds / odds.sum(), k)


def by_pretrained(index: Index, query: str, k: int) -> Hits:
    """The index's pretrained vectors, after its corrector."""
    words = index.read(query).words
    cosines = index.cosines(words)
    return best(words, cosines * (cosines > THRESHOLDS["pretrained"]), k)


class VectorsAlone:
    """Any model's vectors, with no corrector: it must cope with a typo by itself. Words weigh as in the index."""

    def __init__(self, index: Index, vectors: Vectors) -> None:
        self.weights = index.pretrained.weights
        self.vectors = vectors
        vocabulary, counts = word_counts(index.words, index.pretrained)
        table = unit(vectors.lookup(vocabulary))  # [words, dim] with zeros for those that it lacks
        self.center = table.sum(axis=0) / max(1, table.any(axis=1).sum())  # some models' vectors all lean one way
        self.means = MeanVectors.of(counts, self._centered(table), self.weights(vocabulary))

    def _centered(self, table: np.ndarray) -> np.ndarray:
        return unit(table - self.center).astype(np.float32) * table.any(axis=1, keepdims=True)

    def __call__(self, query: str, k: int) -> Hits:
        words = tokenize(query)
        table = self._centered(unit(self.vectors.lookup(words)))
        return best(words, self.means.cosines(table, self.weights(words)), k)
