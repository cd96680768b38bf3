"""A text as TF-IDF weights of its character n-grams, or of its words and word pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

BUCKETS = 1 << 22
LONGEST = 300  # characters of a text
FEWEST_TEXTS = 2  # An n-gram gets a weight only if it occurs in this many texts.
_ANALYZERS: dict[str, dict[str, object]] = {
    "characters": {"analyzer": "char", "ngram_range": (1, 4), "lowercase": False},
    "words": {"token_pattern": r"\w+|[^\w\s]", "ngram_range": (1, 2)},
}


def _counts(texts: Sequence[str], unit: str) -> sparse.csr_array:
    hasher = HashingVectorizer(n_features=BUCKETS, alternate_sign=False, norm=None, **_ANALYZERS[unit])
    return sparse.csr_array(hasher.transform(text[:LONGEST] for text in texts))


@dataclass(frozen=True)
class Ngrams:
    unit: str  # characters or words
    buckets: np.ndarray  # [n-grams] those of the training texts
    holding: np.ndarray  # [n-grams] how many of the training texts hold each
    texts: int  # in training

    @classmethod
    def fit(cls, texts: Sequence[str], unit: str) -> "Ngrams":
        holding = np.bincount(_counts(texts, unit).indices, minlength=BUCKETS)
        buckets = np.union1d(np.flatnonzero(holding >= FEWEST_TEXTS), [0])  # never empty
        return cls(unit, buckets.astype(np.int32), holding[buckets].astype(np.int32), len(texts))

    def weights(self, texts: Sequence[str]) -> sparse.csr_array:
        """[texts, n-grams] A row has length 1 before its unknown n-grams are dropped.

        Dropping them first would blow up the few familiar words of an unfamiliar text.
        """
        counts = _counts(texts, self.unit)  # [texts, BUCKETS]
        places = np.searchsorted(self.buckets, counts.indices).clip(max=len(self.buckets) - 1)
        is_known = self.buckets[places] == counts.indices
        holding = np.where(is_known, self.holding[places], 1)
        idf = 1 + np.log((1 + self.texts) / (1 + holding))
        counts.data = (1 + np.log(counts.data)) * idf
        known = (normalize(counts).data * is_known).astype(np.float32)
        weights = sparse.csr_array((known, places, counts.indptr), shape=(len(texts), len(self.buckets)))
        weights.eliminate_zeros()
        return weights
