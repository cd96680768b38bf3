"""Trained two-tower vectors, as they are searched. This needs no torch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from lab.embeddings.vectors import Vectors, from_run, to_contents, unit
from lab.readers.text.tokens import MAX_WORD_LENGTH, normalize
from lab.retrieval.document_vectors import DocumentVectors
from lab.storage.runs import Contents, Run

TEMPERATURE = 0.05  # τ

# A number such as 12, 1.5 or 3/4; or letters, with their combining marks and the vowel signs of Indic scripts.
# docs/search.md gives this pattern to those who serve the exported vectors, so it uses Python's `re` alone.
WORD = re.compile(r"\d+(?:[./]\d+)?|(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff])+")


def words_in(text: str) -> list[str]:
    return [word for word in WORD.findall(normalize(text)) if len(word) <= MAX_WORD_LENGTH]


@dataclass(frozen=True)
class TowerVectors:
    words: Vectors  # with n-grams, so that any spelling has a vector
    documents: DocumentVectors
    log_prior: np.ndarray  # [documents] log(1 + each one's clicks); zeros without a click log

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, D] The query tower: unit(Σ x_w). A text without a word has zeros."""
        numbers: dict[str, int] = {}
        numbered = [[numbers.setdefault(word, len(numbers)) for word in words_in(text)] for text in texts]
        table = self.words.lookup(list(numbers))  # [distinct words, D]
        columns = np.array([number for text in numbered for number in text], dtype=int)
        edges = np.cumsum([0, *map(len, numbered)])
        counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, edges), (len(texts), len(numbers)))
        return unit(counts @ table)

    def cosines(self, query: str) -> np.ndarray:
        """[documents]"""
        return self.documents.products(self.encode([query])[0])

    def cautious_cosines(self, readings: list[list[str]]) -> np.ndarray:
        """[documents] for the mean of some readings of a query, such as the typed words and the corrected ones.

        A spelling that is like no word has a short vector. Its cosines shrink with it, since they are mostly chance.
        """
        sums = np.array([self.words.lookup(words).sum(axis=0) for words in readings])  # [readings, D]
        lengths = np.linalg.norm(sums, axis=1, keepdims=True)
        scaled = sums / np.maximum(lengths, self._usual_length)  # [readings, D] of length 1 at most
        return self.documents.products(unit(scaled.sum(axis=0)) * np.linalg.norm(scaled, axis=1).max())

    @cached_property
    def _usual_length(self) -> float:
        return float(np.median(np.linalg.norm(self.words.matrix[:1000], axis=1)))

    def contents(self) -> Contents:
        contents = to_contents(self.words)
        contents.arrays = {name: array.astype(np.float16) for name, array in contents.arrays.items()}
        contents.facts["title"] = "Two-tower vectors (our addition)"
        contents.arrays["log_prior"] = self.log_prior
        contents.include("documents", self.documents.contents())
        return contents

    @classmethod
    def load(cls, run: Run) -> "TowerVectors":
        return cls(from_run(run), DocumentVectors.load(run.part("documents")), run.array("log_prior"))
