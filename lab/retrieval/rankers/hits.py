"""What a ranker is, what it gives, and the names of the lab's own."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

BM25 = "BM25"
EDIT_DISTANCE = "BM25 + edit distance"
CORRECTOR = "BM25 + corrector"
ANALYZED = "analyzed BM25"
POPULARITY = "analyzed BM25 + popularity"
LOOKUP = "past clicks, then BM25"
TWO_TOWER = "two-tower"
BLEND = "blend"
RERANKER = "reranker"
ENCODER = "sentence encoder"
ENCODER_HYBRID = "sentence encoder + BM25"
CROSS_ENCODER = "cross-encoder"


def vectors_ranker(name: str) -> str:
    return f"vectors: {name}"


def catalog_only(ranker: str) -> str:
    """The name of a ranker before it has learned from any judgments or clicks."""
    return f"{ranker}, catalog only"


@dataclass(frozen=True)
class Hits:
    words: list[str]  # the query, as the ranker read it
    rows: np.ndarray  # of the catalog, the best first
    scores: np.ndarray

    def led_by(self, row: int | None, k: int) -> "Hits":
        """With this document first, if there is one."""
        if row is None:
            return self
        others = self.rows != row
        scores = np.append(self.scores.max(initial=1), self.scores[others])
        return Hits(self.words, np.append(row, self.rows[others])[:k], scores[:k])


Ranker = Callable[[str, int], Hits]
"""Takes a query, and how many hits to give at most."""


def best(words: list[str], scores: np.ndarray, k: int) -> Hits:
    """The k highest scores above 0. Of equal ones, the catalog's earlier document comes first."""
    rows = np.flatnonzero(scores > 0)
    if len(rows) > k:
        positive = scores[rows]
        rows = rows[positive >= np.partition(positive, -k)[-k]]
    rows = rows[np.argsort(-scores[rows], kind="stable")][:k]
    return Hits(words, rows, scores[rows])
