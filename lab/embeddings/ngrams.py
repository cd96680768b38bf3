"""Character n-grams, hashed to rows exactly as fastText and gensim do.

N-grams are cut from `<word>` by code point. The hash is 32-bit FNV-1a over their UTF-8 bytes,
each sign-extended (an accident of fastText's `char` that every compatible model must repeat).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lab.embeddings.settings import Subwords

_FNV_OFFSET, _FNV_PRIME = np.uint32(2166136261), np.uint32(16777619)


@dataclass(frozen=True)
class Bags:
    """A list of table rows for each word, end to end: word i has `rows[edges[i]:edges[i + 1]]`."""

    rows: np.ndarray
    edges: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.edges)

    def take(self, words: np.ndarray) -> "Bags":
        starts = self.edges[words]
        sizes = self.edges[words + 1] - starts
        edges = np.concatenate([[0], np.cumsum(sizes)])
        return Bags(self.rows[np.repeat(starts - edges[:-1], sizes) + np.arange(edges[-1])], edges)

    def followed_by(self, other: "Bags") -> "Bags":
        edges = np.concatenate([self.edges, self.edges[-1] + other.edges[1:]])
        return Bags(np.concatenate([self.rows, other.rows]), edges)

    def transposed(self) -> tuple[np.ndarray, "Bags"]:
        """The distinct rows, and for each of them the bags that hold it."""
        holders = np.repeat(np.arange(len(self.sizes)), self.sizes)
        order = np.argsort(self.rows)
        rows = self.rows[order]
        starts = np.flatnonzero(np.diff(rows, prepend=-1))
        return rows[starts], Bags(holders[order], np.append(starts, len(rows)))

    def after_own_rows(self) -> "Bags":
        """For a table that lists the words first and the buckets after: each word's row, then its n-grams."""
        words = np.arange(len(self.sizes))
        rows = np.insert(self.rows + len(words), self.edges[:-1], words)
        return Bags(rows, self.edges + np.arange(len(words) + 1))

    def means(self, table: np.ndarray) -> np.ndarray:
        """Each bag's mean row; zeros for an empty bag."""
        sizes = self.sizes
        sums = np.zeros((len(sizes), table.shape[1]), dtype=np.float32)
        for k in range(sizes.max(initial=0)):
            bags = np.flatnonzero(sizes > k)
            sums[bags] += table[self.rows[self.edges[bags] + k]]
        return sums / np.maximum(sizes, 1)[:, None].astype(np.float32)


def ngram_rows(words: Sequence[str], subwords: Subwords) -> Bags:
    """Hash all n-grams of all words at once: each character starts one, and all grow a character a turn."""
    data = np.frombuffer("".join(f"<{word}>" for word in words).encode(errors="replace"), dtype=np.int8)
    first_byte = np.flatnonzero(data >= -64)  # a continuation byte is 10xxxxxx, or -128 to -65
    width = np.diff(first_byte, append=len(data))
    lengths = np.array([len(word) + 2 for word in words], dtype=np.int64)
    owner = np.repeat(np.arange(len(words)), lengths)
    word_end = np.cumsum(lengths)[owner]

    start = np.arange(len(owner))
    hashes = np.full(len(owner), _FNV_OFFSET)
    found_rows, found_owners = [], []
    for n in range(1, subwords.max_n + 1):
        fits = start + n <= word_end[start]
        start, hashes = start[fits], hashes[fits]
        last = start + n - 1
        for k in range(width.max(initial=0)):
            has = width[last] > k
            hashes[has] = (hashes[has] ^ data[first_byte[last[has]] + k].astype(np.uint32)) * _FNV_PRIME
        if n >= subwords.min_n:
            left = word_end[start] - start
            counted = (n > 1) | ((left > 1) & (left < lengths[owner[start]]))  # `<` or `>` alone is no n-gram
            found_rows.append(hashes[counted] % subwords.buckets)
            found_owners.append(owner[start[counted]])

    owners = np.concatenate(found_owners)
    rows = np.concatenate(found_rows)[np.argsort(owners, kind="stable")].astype(np.int64)
    return Bags(rows, np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=len(words)))]))
