"""The rankers that need no judgments. Each takes an index and a query, and gives its hits."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lab.embeddings.vectors import Vectors, unit
from lab.readers.text.tokens import tokenize
from lab.retrieval.document_vectors import DocumentVectors
from lab.retrieval.index import Index, word_counts
from lab.retrieval.postings import trigrams
from lab.spelling.edit_distance import closest_word

BLEND = {"words": 0.5, "trigrams": 0.3, "meaning": 0.2}  # chosen on Home Depot's training queries
# A document is a hit only if one of its scores is above its threshold, which an unrelated document seldom reaches.
THRESHOLDS = {"words": 0.0, "trigrams": 0.4, "meaning": 0.25}


@dataclass(frozen=True)
class Hits:
    words: list[str]  # the query, as the ranker read it
    rows: np.ndarray  # of the catalog, the best first
    scores: np.ndarray


Ranker = Callable[[str, int], Hits]
"""Takes a query, and how many hits to give at most."""


def best(words: list[str], scores: np.ndarray, k: int) -> Hits:
    """The k highest scores above 0. Of equal ones, the catalog's earlier document comes first."""
    rows = np.flatnonzero(scores > 0)
    if len(rows) > k:
        lowest_kept = np.partition(scores[rows], -k)[-k]
        rows = rows[scores[rows] >= lowest_kept]
    rows = rows[np.argsort(-scores[rows], kind="stable")][:k]
    return Hits(words, rows, scores[rows])


def bm25(index: Index, query: str, k: int) -> Hits:
    words = tokenize(query)
    return best(words, index.words.bm25(words), k)


def bm25_corrected(index: Index, query: str, k: int) -> Hits:
    words = index.read(query)
    return best(words, index.words.bm25(words), k)


class EditDistance:
    """BM25, after the corrector that an engineer would write first. Its limits are Elasticsearch's `fuzziness`."""

    def __init__(self, index: Index) -> None:
        self.postings = index.words
        self.by_frequency = sorted(index.words.terms, key=lambda word: -len(index.words.holding(word)))

    def __call__(self, query: str, k: int) -> Hits:
        words = [self._nearest(word) for word in tokenize(query)]
        return best(words, self.postings.bm25(words), k)

    def _nearest(self, word: str) -> str:
        """The catalog's word with the fewest edits, and among equals the most frequent."""
        if word in self.postings or not word.isalpha() or len(word) < 3:
            return word
        most_edits = 1 if len(word) < 6 else 2
        return closest_word(word, self.by_frequency, most_edits)


def by_meaning(index: Index, query: str, k: int) -> Hits:
    """The index's own vectors alone, after its corrector."""
    words = index.read(query)
    cosines = index.cosines(words)
    return best(words, cosines * (cosines > THRESHOLDS["meaning"]), k)


class VectorsAlone:
    """Any model's vectors, with no corrector: it must cope with a typo by itself. Words weigh as in the index."""

    def __init__(self, index: Index, vectors: Vectors) -> None:
        self.lexicon = index.lexicon
        self.vectors = vectors
        vocabulary, counts = word_counts(index.words, index.lexicon)
        table = unit(vectors.lookup(vocabulary))  # [words, dim] with zeros for those that it lacks
        self.center = table.sum(axis=0) / max(1, table.any(axis=1).sum())  # some models' vectors all lean one way
        self.meanings = DocumentVectors.of(counts, self._centered(table), self.lexicon.weights(vocabulary))

    def _centered(self, table: np.ndarray) -> np.ndarray:
        return unit(table - self.center).astype(np.float32) * table.any(axis=1, keepdims=True)

    def __call__(self, query: str, k: int) -> Hits:
        words = tokenize(query)
        table = self._centered(unit(self.vectors.lookup(words)))
        return best(words, self.meanings.cosines(table, self.lexicon.weights(words)), k)


def likenesses(index: Index, words: list[str]) -> dict[str, np.ndarray]:
    """[documents] each: three ways to be like the query, and their weighted sum, which is 0 for no hit."""
    scores = {
        "words": index.words.share(words),
        "trigrams": index.trigrams.share(trigrams(words)),
        "meaning": index.cosines(words),
    }
    is_hit = np.any([scores[name] > least for name, least in THRESHOLDS.items()], axis=0)
    total = sum(weight * scores[name] for name, weight in BLEND.items())
    return scores | {"blend": total * is_hit}


def blend(index: Index, query: str, k: int) -> Hits:
    words = index.read(query)
    return best(words, likenesses(index, words)["blend"] if words else np.zeros(0), k)
