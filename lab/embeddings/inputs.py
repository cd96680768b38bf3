"""How a word's input vector u_w is made from table rows: its own row, or a mean with its n-grams' rows."""

import numpy as np
import torch
from torch.nn.functional import embedding_bag

from lab.embeddings.subwords import Bags

PIECE = 2048  # rows moved at once: their steps then stay in the processor's cache


class OwnRows:
    """word2vec: u_w is row w of the table."""

    def __init__(self, table: torch.Tensor, words: np.ndarray) -> None:
        self.table, self.rows = table, torch.from_numpy(words.ravel()).to(table.device)
        self.vectors = table.index_select(0, self.rows).view(*words.shape, -1)

    def move(self, step: torch.Tensor) -> None:
        self.table.index_add_(0, self.rows, step.flatten(0, -2))


class MeanOfRows:
    """FastText: u_w is the mean of the rows in the word's bag (the thesis writes a sum).

    As in fastText and gensim, each row takes the composed vector's whole step, not its share of it.
    """

    def __init__(self, table: torch.Tensor, words: np.ndarray, bags: Bags) -> None:
        taken = bags.take(words.ravel())
        self.table, self.sizes = table, taken.sizes
        self.rows, starts = self._tensor(taken.rows), self._tensor(taken.edges[:-1])
        self.vectors = embedding_bag(self.rows, table, starts, mode="mean").view(*words.shape, -1)

    def move(self, step: torch.Tensor) -> None:
        owners = self._tensor(np.repeat(np.arange(len(self.sizes)), self.sizes))
        for rows, words in zip(self.rows.split(PIECE), owners.split(PIECE), strict=True):
            self.table.index_add_(0, rows, step.flatten(0, -2).index_select(0, words))

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self.table.device)
