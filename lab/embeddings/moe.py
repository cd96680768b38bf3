"""Misspelling Oblivious Embeddings: FastText's loss, and one that pulls misspellings to their words.

For a corpus T and pairs M of a misspelling m and its expected word e, with l(x) = log(1 + e^-x):

    L = (1 - α) · L_FastText + α · (|T| / |M|) · Σ_M [ l(s(m, e)) + Σ_n l(-s(m, n)) ]

s(m, e) is the mean of m's n-gram rows times e's own *input* row; the negatives n are input rows too.

Our reconstruction: L_FastText is counted per context, and a center has window + 1 of them on average,
so each center word is owed one pair at α · (window + 1). We draw one pair for every few centers at a
proportionally higher weight, which is the same in expectation.
"""

import numpy as np
import torch

from lab.embeddings.blocks import Blocks
from lab.embeddings.inputs import MeanOfRows, OwnRows
from lab.embeddings.settings import Subwords
from lab.embeddings.skipgram import SkipGram, descent
from lab.embeddings.subwords import Bags, ngram_rows

CENTERS_PER_PAIR = 2


class SpellingLoss:
    def __init__(
        self,
        model: SkipGram,
        blocks: Blocks,
        misspellings: list[str],
        expected: np.ndarray,
        subwords: Subwords,
    ) -> None:
        self.model, self.blocks, self.expected = model, blocks, expected
        ngrams = ngram_rows(misspellings, subwords)
        self.bags = Bags(ngrams.rows + len(model.output_table), ngrams.edges)  # the buckets follow the words

    def train(self, centers: int, rate: float, rng: np.random.Generator) -> None:
        """Take the step that `centers` center words are owed. `rate` includes α."""
        length, table = self.blocks.length, self.model.input_table
        count = max(1, centers // (CENTERS_PER_PAIR * length))
        pairs = rng.integers(len(self.expected), size=(count, length))  # [B, L]
        weight = rate * (self.blocks.window + 1) * centers / pairs.size

        m = MeanOfRows(table, pairs, self.bags)  # [B, L, D]
        e = OwnRows(table, np.hstack([self.expected[pairs], self.blocks.negatives(count, rng)]))  # [B, L + K, D]
        scores = torch.bmm(m.vectors, e.vectors.mT)  # [B, L, L + K]
        weights = weight * torch.eye(length, device=table.device)  # each m meets its own e only
        move_m, move_e = descent(m.vectors, e.vectors, scores, weights, self.model.negatives)
        m.move(self.model.limits.shorten(move_m))
        e.move(self.model.limits.shorten(move_e))
