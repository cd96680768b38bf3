"""The rows that the two-tower model trains. A step looks up a few of them, and moves only those."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, pad

from lab.embeddings.ngrams import Bags


class Rows:
    """A table that learns by Adagrad, with one accumulator for each row."""

    def __init__(self, values: Tensor) -> None:
        self.values = values  # [rows, D]
        self.squares = torch.zeros(len(values), device=values.device)  # [rows] the sum of its squared gradients

    def grow(self, rows: int) -> None:
        """To so many rows. The new ones start at zero."""
        added = rows - len(self.values)
        self.values = pad(self.values, (0, 0, 0, added))
        self.squares = pad(self.squares, (0, added))

    def means(self, bags: Bags) -> Tensor:
        """[bags, D] The mean of each bag's rows, or zeros for an empty bag."""
        return self._pooled(bags, self.values, "mean")

    def descend(self, bags: Bags, gradients: Tensor, learning_rate: float) -> None:
        """Takes the `gradients` [bags, D] of what `means` gave."""
        shares = gradients / self._tensor(bags.sizes.clip(min=1))[:, None]  # [bags, D] for each of a bag's rows
        distinct, holders = bags.transposed()
        rows = self._tensor(distinct)  # [N]
        moves = self._pooled(holders, shares, "sum")  # [N, D] each row's gradient
        self.squares[rows] += torch.linalg.vector_norm(moves, dim=1).square()
        rates = learning_rate / (self.squares[rows].sqrt() + 1e-8)  # [N]
        self.values.index_add_(0, rows, moves.mul_(-rates[:, None]))

    def _pooled(self, bags: Bags, values: Tensor, mode: str) -> Tensor:
        return embedding_bag(self._tensor(bags.rows), values, self._tensor(bags.edges[:-1]), mode=mode)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.values.device)
