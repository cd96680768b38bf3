"""A unit vector for each document. A query reads all of them, so they are kept in one byte a number."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lab.embeddings.vectors import unit
from lab.runtime.compiling import compiled
from lab.storage.runs import Contents, Run

_STEPS = 4096  # A query's numbers are rounded to so many steps of its largest, which keeps their sums within 32 bits.


@compiled
def _integer_products(rows: np.ndarray, query: np.ndarray) -> np.ndarray:
    products = np.empty(len(rows), np.float32)
    for document in range(len(rows)):
        total = np.int32(0)
        for i in range(len(query)):
            total = np.int32(total + np.int32(rows[document, i]) * np.int32(query[i]))
        products[document] = total
    return products


@dataclass(frozen=True)
class DocumentVectors:
    rows: np.ndarray  # [documents, D] of int8; or the unit vectors as floats, in an index of the first release

    @classmethod
    def of(cls, batches: Iterable[np.ndarray]) -> "DocumentVectors":
        """Each vector is scaled to fill the range of a byte, since only its direction counts."""
        scaled = (127 * batch / np.abs(batch).max(axis=1, keepdims=True).clip(min=1e-12) for batch in batches)
        return cls(np.concatenate([batch.round().astype(np.int8) for batch in scaled]))

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.sqrt(np.einsum("nd,nd->n", self.rows, self.rows, dtype=np.float32)).clip(min=1)

    def products(self, query: np.ndarray) -> np.ndarray:
        """[documents] Each one's unit vector times the `query` [D]. For a unit query, these are cosines."""
        if self.rows.dtype != np.int8:
            return self.rows @ query
        step = max(float(np.abs(query).max()), 1e-12) / _STEPS
        return _integer_products(self.rows, np.round(query / step).astype(np.int16)) * np.float32(step) / self._lengths

    def unit_vectors(self) -> np.ndarray:
        return unit(self.rows.astype(np.float32))

    def contents(self) -> Contents:
        return Contents({"documents": self.rows})

    @classmethod
    def load(cls, run: Run) -> "DocumentVectors":
        rows = run.array("documents")
        return cls(rows if rows.dtype == np.int8 else rows.astype(np.float32))
