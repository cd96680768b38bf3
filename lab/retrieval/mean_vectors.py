"""Search by word vectors that were trained elsewhere. A text is the weighted mean of its words' unit vectors.

Long vectors are projected on the catalog's principal directions, since a query must read every document's.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lab.embeddings.vectors import unit
from lab.retrieval.document_vectors import DocumentVectors
from lab.storage.runs import Contents, Run

DIRECTIONS = 128
_SAMPLE = 20_000  # documents that the directions are found from


@dataclass(frozen=True)
class MeanVectors:
    directions: np.ndarray  # [dim, directions]
    documents: DocumentVectors

    @classmethod
    def of(cls, counts: sparse.csr_array, table: np.ndarray, weights: np.ndarray) -> "MeanVectors":
        """From the `counts` [documents, words] of words with vectors `table` [words, dim] and `weights` [words]."""
        weighted = table * weights[:, None]  # [words, dim]
        every = max(1, counts.shape[0] // _SAMPLE)
        sample = unit(counts[::every] @ weighted)  # [sample, dim]
        _, eigenvectors = np.linalg.eigh(sample.T @ sample)  # the largest comes last
        directions = np.ascontiguousarray(eigenvectors[:, -DIRECTIONS:])
        projected = weighted @ directions  # [words, directions]
        batches = (counts[start : start + _SAMPLE] @ projected for start in range(0, counts.shape[0], _SAMPLE))
        return cls(directions, DocumentVectors.of(batches))

    def cosines(self, table: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """[documents] for a query whose words have these vectors and weights."""
        mean = unit(weights @ table)  # [dim]
        return self.documents.products(mean @ self.directions)

    def contents(self) -> Contents:
        return Contents({"directions": self.directions} | self.documents.contents().arrays)

    @classmethod
    def load(cls, run: Run) -> "MeanVectors":
        return cls(run.array("directions"), DocumentVectors.load(run))
