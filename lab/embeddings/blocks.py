"""Cutting a corpus into the steps that the engine trains on.

A block is L consecutive tokens of the subsampled stream as centers, the L + 2·window tokens around
them as contexts, and K negatives that the centers share. A step is B blocks from anywhere in the
corpus.
"""

from dataclasses import dataclass

import numpy as np
import torch

from lab.embeddings.limits import find_limits
from lab.embeddings.policies import offset_weights
from lab.embeddings.settings import Training
from lab.embeddings.vocabulary import Corpus

BLOCK, SHARED_NEGATIVES = 16, 16  # L and K


@dataclass(frozen=True)
class Step:
    centers: np.ndarray  # [B, L] words
    candidates: torch.Tensor  # [B, C + K] words: C = L + 2·window contexts, then the negatives
    weights: torch.Tensor  # [B, L, C] the probability that word2vec would sample this center and context


class Blocks:
    def __init__(self, corpus: Corpus, training: Training, offsets: str, device: torch.device) -> None:
        self.corpus, self.window, self.device = corpus, training.window, device
        self.keep = corpus.keep_probabilities(training.sample).astype(np.float32)
        noise = corpus.counts**0.75

        self.limits = find_limits(corpus.counts * self.keep, noise, training, device)
        self.length = min(BLOCK, self.limits.centers)
        self.per_step = self.limits.centers // self.length

        # A uniform draw from this table is a draw from `noise`.
        slots = max(1 << 20, 8 * len(noise))
        edges = np.round(np.cumsum(noise) / noise.sum() * slots).astype(np.int64)
        self.noise = np.repeat(np.arange(len(noise), dtype=np.int32), np.diff(edges, prepend=0))

        self.band = torch.zeros(self.length, self.length + 2 * self.window, device=device)  # [L, C]
        for center in range(self.length):
            self.band[center, center : center + 2 * self.window + 1] = offset_weights(offsets, self.window)

    def negatives(self, blocks: int, rng: np.random.Generator) -> np.ndarray:
        return self.noise[rng.integers(len(self.noise), size=(blocks, SHARED_NEGATIVES))]

    def epoch(self, rng: np.random.Generator) -> "Epoch":
        kept = np.flatnonzero(rng.random(len(self.corpus.tokens), dtype=np.float32) < self.keep[self.corpus.tokens])
        # Padding fills the first and last blocks. Each pad is alone on a line of its own, so it has no weight.
        before, after = self.window, self.window + self.length
        tokens = np.pad(self.corpus.tokens[kept], (before, after))
        lines = np.concatenate([-1 - np.arange(before), self.corpus.lines[kept], -1 - before - np.arange(after)])
        return Epoch(self, tokens, lines.astype(np.int32), rng.permutation(np.arange(0, len(kept), self.length)))


@dataclass(frozen=True)
class Epoch:
    """One subsampling of the corpus, with its blocks in random order."""

    blocks: Blocks
    tokens: np.ndarray
    lines: np.ndarray
    starts: np.ndarray

    def __len__(self) -> int:
        return -(-len(self.starts) // self.blocks.per_step)

    def step(self, number: int, rng: np.random.Generator) -> Step:
        blocks = self.blocks
        starts = self.starts[number * blocks.per_step : (number + 1) * blocks.per_step]
        places = starts[:, None] + np.arange(blocks.band.shape[1])  # [B, C]
        middle = slice(blocks.window, -blocks.window)
        tokens, lines = self.tokens[places], self.lines[places]
        same_line = (lines[:, middle, None] == lines[:, None, :]).astype(np.float32)  # [B, L, C]
        candidates = np.concatenate([tokens, blocks.negatives(len(starts), rng)], axis=1, dtype=np.int64)
        return Step(
            centers=tokens[:, middle].astype(np.int64),
            candidates=torch.from_numpy(candidates).to(blocks.device),
            weights=torch.from_numpy(same_line).to(blocks.device).mul_(blocks.band),
        )
