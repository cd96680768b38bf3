"""Sparse vectors of texts, for FELR's features. On a page of four ads, scipy's checks cost more than its products."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from lab.runtime.compiling import compiled

KEY_BITS = 32


class Bags(NamedTuple):
    """Each text's distinct keys in rising order, with a weight for each, and all texts end to end."""

    owners: np.ndarray  # [entries] the text of each
    keys: np.ndarray  # [entries]
    weights: np.ndarray  # [entries]
    starts: np.ndarray  # [texts + 1] where each text's entries begin

    @classmethod
    def of(cls, texts: list[list[int]]) -> "Bags":
        """The weights are the keys' counts."""
        owners = np.arange(len(texts)).repeat([len(keys) for keys in texts])
        keys = np.fromiter(chain.from_iterable(texts), np.int64)
        codes, counts = np.unique((owners << KEY_BITS) + keys, return_counts=True)
        owners, keys = np.divmod(codes, 1 << KEY_BITS)
        return cls(owners, keys, counts.astype(float), owners.searchsorted(np.arange(len(texts) + 1)))

    @property
    def sizes(self) -> np.ndarray:
        return self.starts[1:] - self.starts[:-1]

    def weighted(self, weights: np.ndarray) -> "Bags":
        return Bags(self.owners, self.keys, weights, self.starts)

    def signs(self) -> "Bags":
        return self.weighted(np.sign(self.weights))

    def unit(self) -> "Bags":
        lengths = np.sqrt(np.bincount(self.owners, self.weights**2))
        return self.weighted(self.weights / lengths[self.owners])

    def among(self, known: np.ndarray) -> "Bags":
        """Only the `known` keys, which rise. Each becomes its place among them."""
        places = np.minimum(known.searchsorted(self.keys), len(known) - 1)
        kept = known[places] == self.keys
        owners = self.owners[kept]
        return Bags(owners, places[kept], self.weights[kept], owners.searchsorted(np.arange(len(self.starts))))

    def dots(self, rows: np.ndarray, other: "Bags", other_rows: np.ndarray) -> np.ndarray:
        """Text `rows[i]` of these · text `other_rows[i]` of the others, for `rows` of any shape."""
        return _dots(*self[1:], rows.ravel(), *other[1:], other_rows.ravel()).reshape(rows.shape)

    def cosines_in(self, space: np.ndarray, rows: np.ndarray, other: "Bags", other_rows: np.ndarray) -> np.ndarray:
        """As `dots`, but the cosines of the texts' weighted sums of their keys' rows of `space`."""
        own, others = _directions(*self[1:], space), _directions(*other[1:], space)
        return _row_dots(own, rows.ravel(), others, other_rows.ravel()).reshape(rows.shape)


Array = np.ndarray


@compiled
def _dots(
    keys: Array,
    weights: Array,
    starts: Array,
    rows: Array,
    other_keys: Array,
    other_weights: Array,
    other_starts: Array,
    other_rows: Array,
) -> Array:
    products = np.zeros(len(rows))
    for pair in range(len(rows)):
        j, end = other_starts[other_rows[pair]], other_starts[other_rows[pair] + 1]
        for i in range(starts[rows[pair]], starts[rows[pair] + 1]):
            while j < end and other_keys[j] < keys[i]:
                j += 1
            if j < end and other_keys[j] == keys[i]:
                products[pair] += weights[i] * other_weights[j]
    return products


@compiled
def _directions(keys: Array, weights: Array, starts: Array, space: Array) -> Array:
    """[texts, dimensions] of length 1, or next to 0."""
    sums = np.zeros((len(starts) - 1, space.shape[1]))
    for text in range(len(sums)):
        square = 0.0
        for d in range(space.shape[1]):
            for i in range(starts[text], starts[text + 1]):
                sums[text, d] += weights[i] * space[keys[i], d]
            square += sums[text, d] ** 2
        if square > 5e-30:
            for d in range(space.shape[1]):
                sums[text, d] /= np.sqrt(square)
    return sums


@compiled
def _row_dots(a: Array, rows: Array, b: Array, other_rows: Array) -> Array:
    products = np.zeros(len(rows))
    for pair in range(len(rows)):
        for d in range(a.shape[1]):
            products[pair] += a[rows[pair], d] * b[other_rows[pair], d]
    return products
