"""Search by vectors alone. A text's meaning is the weighted mean of its words' unit vectors, and a score is a cosine.

Long vectors are projected on the catalog's main directions, since a query must read every document's.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lab.embeddings.vectors import unit
from lab.storage.runs import Contents, Run

DIRECTIONS = 128
_SAMPLE = 20_000  # documents that the directions are found from


@dataclass(frozen=True)
class DocumentVectors:
    directions: np.ndarray  # [dim, directions]
    documents: np.ndarray  # [documents, directions] of unit length

    @classmethod
    def of(cls, counts: sparse.csr_array, table: np.ndarray, weights: np.ndarray) -> "DocumentVectors":
        """From the `counts` [documents, words] of words with vectors `table` [words, dim] and `weights` [words]."""
        weighted = table * weights[:, None]  # [words, dim]
        every = max(1, counts.shape[0] // _SAMPLE)
        sample = unit(counts[::every] @ weighted)  # [sample, dim]
        _, eigenvectors = np.linalg.eigh(sample.T @ sample)  # the largest comes last
        directions = np.ascontiguousarray(eigenvectors[:, -DIRECTIONS:])
        documents = unit(counts @ (weighted @ directions))
        return cls(directions, documents.astype(np.float16).astype(np.float32))  # as they will be saved

    def cosines(self, table: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """[documents] for a query whose words have these vectors and weights."""
        meaning = unit(weights @ table)  # [dim]
        return self.documents @ (meaning @ self.directions)

    def contents(self) -> Contents:
        return Contents({"directions": self.directions, "documents": self.documents.astype(np.float16)})

    @classmethod
    def load(cls, run: Run) -> "DocumentVectors":
        return cls(run.array("directions"), run.array("documents").astype(np.float32))
