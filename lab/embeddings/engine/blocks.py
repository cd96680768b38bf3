"""Cutting a corpus into the blocks that the engines train on.

A *block* is L consecutive tokens of the subsampled text as centers, with the C = L + 2·window tokens around them as
contexts. A *portion* is as much of the corpus as is in memory at once: *stretches* of tokens from anywhere in it.
"""

import math
from dataclasses import dataclass

import numpy as np

from lab.embeddings.corpus.encoding import Corpus

BLOCK_CENTERS = 16  # L
SHARED_NEGATIVES = 8  # K, for each block
PORTION_TOKENS = 1 << 21  # at most
STRETCHES = 1024  # to a corpus, within these sizes:
SHORTEST_STRETCH = 1 << 10
LONGEST_STRETCH = 1 << 16
STRETCHES_AT_ONCE = 8  # so that subsampling works within the processor's cache


def band(offset_weights: list[float]) -> np.ndarray:
    """[L, C] each context's weight for each center. Center l has its window at the places l to l + 2·window."""
    weights = np.zeros((BLOCK_CENTERS, BLOCK_CENTERS + len(offset_weights) - 1), dtype=np.float32)
    for center in range(BLOCK_CENTERS):
        weights[center, center : center + len(offset_weights)] = offset_weights
    return weights


@dataclass(frozen=True)
class Portion:
    """Subsampled text. Block i starts at token i·L, and its first center is `window` tokens later."""

    tokens: np.ndarray  # [tokens, 2] a word and its line
    blocks: int

    @property
    def words(self) -> np.ndarray:
        return self.tokens[:, 0]

    @property
    def lines(self) -> np.ndarray:
        return self.tokens[:, 1]


class Blocks:
    def __init__(self, corpus: Corpus, window: int, sample: float) -> None:
        self.corpus = corpus
        self.window = window
        self.keep = corpus.keep_probabilities(sample).astype(np.float32)  # [words]

        kept = corpus.counts * self.keep
        noise = corpus.counts**0.75
        self.center_shares = kept / kept.sum()  # [words] how often each is a center, or a context
        self.negative_shares = noise / noise.sum()  # [words]

        # Each word fills its share of this table, so a uniform draw from it is a draw of a negative.
        slots = max(1 << 20, 8 * len(noise))
        edges = np.round(np.cumsum(self.negative_shares) * slots).astype(np.int64)
        self.negative_table = np.repeat(np.arange(len(noise), dtype=np.int32), np.diff(edges, prepend=0))

    def negatives(self, blocks: int, rng: np.random.Generator) -> np.ndarray:
        """[blocks, K] words."""
        slots = rng.integers(len(self.negative_table), size=(blocks, SHARED_NEGATIVES))
        return self.negative_table.take(slots)

    def portions_each(self, processes: int) -> int:
        """How many portions each process takes in an epoch."""
        return math.ceil(len(self.corpus.tokens) / (PORTION_TOKENS * processes))

    def plan(self, rng: np.random.Generator, processes: int = 1) -> list[list[slice]]:
        """An epoch: the stretches of each portion."""
        tokens = len(self.corpus.tokens)
        length = int(np.clip(tokens // STRETCHES, SHORTEST_STRETCH, LONGEST_STRETCH))
        starts = rng.permutation(np.arange(0, tokens, length))
        portions = processes * self.portions_each(processes)
        return [
            [slice(start, start + length) for start in np.sort(chosen).tolist()]
            for chosen in np.array_split(starts, portions)
        ]

    def portion(self, stretches: list[slice], rng: np.random.Generator) -> Portion:
        # Padding fills the first and last blocks. Each pad is alone on a line of its own, so it has no context.
        pads = np.zeros((2 * self.window + BLOCK_CENTERS, 2), dtype=np.int32)  # [pads, 2] a word and a line
        pads[:, 1] = -1 - np.arange(len(pads))

        parts = [pads[: self.window]]
        for first in range(0, len(stretches), STRETCHES_AT_ONCE):
            tokens = self.corpus.read(stretches[first : first + STRETCHES_AT_ONCE]).T  # [tokens, 2]
            is_kept = rng.random(len(tokens), dtype=np.float32) < self.keep.take(tokens[:, 0])
            parts.append(tokens.compress(is_kept, axis=0))
        parts.append(pads[self.window :])
        tokens = np.concatenate(parts)
        return Portion(tokens, math.ceil((len(tokens) - len(pads)) / BLOCK_CENTERS))
