"""An inverted index: for each term, the documents that hold it, each with its BM25 score. bm25s works these out.

    BM25(q, d) = Σ_{t ∈ q} idf(t) · f / (f + k1 · (1 - b + b · |d| / mean |d|))

f counts the term t in d, and idf(t) = log(1 + (N - n + 0.5) / (n + 0.5)) if n of N documents hold it, as in Lucene.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd

from lab.storage.runs import Contents, Run

K1 = 1.2
B = 0.75


@dataclass(frozen=True)
class Postings:
    terms: dict[str, int]
    edges: np.ndarray  # [terms + 1] where each term's stretch of the next two arrays starts
    rows: np.ndarray  # of the documents
    scores: np.ndarray
    size: int  # documents

    @classmethod
    def of(cls, documents: Iterable[Iterable[str]]) -> "Postings":
        import bm25s

        terms: dict[str, int] = defaultdict(count().__next__)
        numbered = [[terms[term] for term in document] for document in documents]
        engine = bm25s.BM25(k1=K1, b=B, method="lucene", csc_backend="scipy", auto_compile=False)
        engine.index((numbered, dict(terms)), show_progress=False)
        found = engine.scores
        return cls(dict(terms), found["indptr"], found["indices"], found["data"], len(numbered))

    def __contains__(self, term: str) -> bool:
        return term in self.terms

    def _stretch(self, term: str) -> slice:
        if term not in self.terms:
            return slice(0, 0)
        number = self.terms[term]
        return slice(self.edges[number], self.edges[number + 1])

    def holding(self, term: str) -> np.ndarray:
        """The rows of the documents that hold the term."""
        return self.rows[self._stretch(term)]

    def bm25(self, query: Sequence[str]) -> np.ndarray:
        """[documents]"""
        total = np.zeros(self.size, dtype=np.float32)
        for term in query:
            stretch = self._stretch(term)
            total[self.rows[stretch]] += self.scores[stretch]
        return total

    def idf(self, terms: Sequence[str]) -> np.ndarray:
        holders = np.array([len(self.holding(term)) for term in terms])
        return np.log1p((self.size - holders + 0.5) / (holders + 0.5))

    def share(self, query: Sequence[str]) -> np.ndarray:
        """[documents] BM25 on a scale that suits any query: 1 for a document of mean length with each term once."""
        full_match = self.idf(query).sum() / (1 + K1) if query else 1
        return self.bm25(query) / np.float32(full_match)

    def contents(self) -> Contents:
        arrays = {"edges": self.edges, "rows": self.rows, "scores": self.scores}
        return Contents(arrays, {"terms": pd.DataFrame({"term": list(self.terms)})}, {"size": self.size})

    @classmethod
    def load(cls, run: Run) -> "Postings":
        terms = {term: number for number, term in enumerate(run.table("terms")["term"].tolist())}
        return cls(terms, run.array("edges"), run.array("rows"), run.array("scores"), run.facts["size"])


def trigrams(words: Iterable[str]) -> list[str]:
    """`<ca`, `cat` and `at>` for `cat`. They match plurals, joined words and the parts of a model number."""
    return [f"<{word}>"[start : start + 3] for word in words for start in range(len(word))]
