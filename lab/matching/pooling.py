"""Soft match's features: the cosines between a query's words and a text's, pooled into a few numbers.

    S[i, j] = q_i · t_j          best[i] = max_j S[i, j]          kernel_μ[i] = Σ_j exp(-(S[i, j] - μ)² / 2σ²)

A kernel counts the text's words that are about as near as μ to a query's word, as in K-NRM (Xiong et al., 2017).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lab.embeddings.vectors import unit
from lab.matching.weighted_words import WeightedWords
from lab.readers.text.tokens import tokenize

MOST_QUERY_WORDS = 32
MOST_TEXT_WORDS = 128
KERNELS = (1.0, 0.9, 0.75, 0.6, 0.45, 0.3)  # μ
WIDTH = 0.08  # σ
_FEW_PAIRS = 32  # These are one batch, with no sorting.
_WORDS_AT_ONCE = 8_000  # so that their vectors stay in the processor's cache


@dataclass(frozen=True)
class Texts:
    """Texts as rows of a table of their words. Row 0 is padding, with a vector and a weight of 0."""

    rows: np.ndarray  # [texts, longest]
    lengths: np.ndarray  # [texts]
    table: np.ndarray  # [words + 1, dim]
    weights: np.ndarray  # [words + 1]
    has_digit: np.ndarray  # [words + 1]

    @classmethod
    def of(cls, texts: Sequence[str] | np.ndarray, weighted_words: WeightedWords, most: int) -> "Texts":
        tokens = [tokenize(text)[:most] for text in texts]
        words: dict[str, int] = {}
        ids = [words.setdefault(word, len(words) + 1) for text in tokens for word in text]
        lengths = np.array([len(text) for text in tokens])
        rows = np.zeros((len(texts), max(1, lengths.max())), dtype=np.int32)
        rows[np.arange(rows.shape[1]) < lengths[:, None]] = ids
        table, weights = weighted_words.read(list(words))
        has_digit = np.array([False, *(not word.isalpha() for word in words)])
        return cls(rows, lengths, _after_padding(table), _after_padding(weights), has_digit)

    def of_batch(self, chosen: np.ndarray) -> np.ndarray:
        """[batch, its longest]"""
        return self.rows[chosen, : max(1, self.lengths[chosen].max())]


def _after_padding(array: np.ndarray) -> np.ndarray:
    return np.concatenate([np.zeros((1, *array.shape[1:]), array.dtype), array])


def soft_features(queries: Texts, texts: Texts, query: np.ndarray, text: np.ndarray) -> dict[str, np.ndarray]:
    """[pairs] for each feature, where pair i is `query[i]` with `text[i]`."""
    if len(query) <= _FEW_PAIRS:
        return pooled(queries, queries.of_batch(query), texts, texts.of_batch(text))
    order = np.lexsort((queries.lengths[query], texts.lengths[text]))  # texts of one length need no padding
    sizes = 1 + queries.lengths[query[order]] + texts.lengths[text[order]]
    parts = [
        pooled(queries, queries.of_batch(query[batch]), texts, texts.of_batch(text[batch]))
        for batch in _batches(order, sizes)
    ]
    back = np.argsort(order)
    return {name: np.concatenate([part[name] for part in parts])[back] for name in parts[0]}


def _batches(order: np.ndarray, sizes: np.ndarray) -> Iterator[np.ndarray]:
    numbers = np.cumsum(sizes) // _WORDS_AT_ONCE
    yield from np.split(order, np.flatnonzero(np.diff(numbers)) + 1)


def pooled(queries: Texts, query_rows: np.ndarray, texts: Texts, text_rows: np.ndarray) -> dict[str, np.ndarray]:
    """[B] for each feature, from the words' rows [B, Q] and [B, T]."""
    q = queries.table[query_rows]  # [B, Q, dim]
    t = texts.table[text_rows]  # [B, T, dim]
    q_weights = queries.weights[query_rows]  # [B, Q]
    t_weights = texts.weights[text_rows]  # [B, T]
    in_query = query_rows > 0  # [B, Q]
    in_text = text_rows > 0  # [B, T]

    cosines = (q @ t.swapaxes(1, 2)).clip(min=0)  # [B, Q, T] and 0 at padding
    best = cosines.max(axis=2)  # [B, Q] for each word of the query
    covered = cosines.max(axis=1)  # [B, T] for each word of the text
    pairs = np.arange(len(best))
    last = in_query.sum(axis=1) - 1
    q_mean = unit((q_weights[:, None] @ q)[:, 0])  # [B, dim]
    t_mean = unit((t_weights[:, None] @ t)[:, 0])  # [B, dim]
    place = (cosines.argmax(axis=2) + 0.5) / in_text.sum(axis=1, keepdims=True).clip(min=1)  # [B, Q] from 0 to 1
    is_number = queries.has_digit[query_rows]  # [B, Q]

    features = {
        "mean": _mean(best, in_query),
        "weighted mean": _mean(best, q_weights),
        "least": np.where(in_query, best, best[:, :1]).min(axis=1),
        "most": best.max(axis=1),
        "first word": best[:, 0],
        "last word": best[pairs, last],
        "rarest word": best[pairs, q_weights.argmax(axis=1)],
        "numbers missed": np.log1p((is_number & (best < 0.95)).sum(axis=1)),
        "place of the matches": _mean(place, best**2),
        "place of the last word": place[pairs, last] * best[pairs, last],
        "text's mean": _mean(covered, in_text),
        "text's weighted mean": _mean(covered, t_weights),
        "text's first word": covered[:, 0],
        "text's last word": covered[pairs, in_text.sum(axis=1) - 1],
        "cosine of the means": (q_mean * t_mean).sum(axis=1),
    }
    mu = np.array(KERNELS, cosines.dtype).reshape(-1, 1, 1, 1)
    near = np.exp(-((cosines - mu) ** 2) / (2 * WIDTH**2)) * in_text[:, None]  # [kernels, B, Q, T]
    counts = _mean(np.log1p(near.sum(axis=3)), q_weights)  # [kernels, B]
    return features | {f"kernel {center}": count for center, count in zip(KERNELS, counts, strict=True)}


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return (values * weights).sum(axis=-1) / np.maximum(weights.sum(axis=-1), 1e-6)
