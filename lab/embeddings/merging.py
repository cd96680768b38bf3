"""Merging the tables of processes that each trained on their own share of the corpus.

Summing their moves would correct a frequent word's error once for each process, and averaging them would
slow a rare word that only one process met. So a row moves by the sum S of its moves d_i, scaled by

    min(1, BOLDNESS · Σ |d_i|² / |S|²)

which sums moves at right angles (the idea of Adasum, Maleki et al., 2021). Equal moves give BOLDNESS times
their mean: at 1 the vectors learn more slowly than in one process, and from 2 on an error would not shrink.
"""

from collections.abc import Callable

import torch

BOLDNESS = 1.5  # chosen on MEN, MTurk-287 and SimLex


def merge(table: torch.Tensor, before: torch.Tensor, total: Callable[[torch.Tensor], torch.Tensor]) -> None:
    """Both tables become the merged one. `total` sums a tensor over the processes, in place."""
    moves = table.sub_(before)
    squares = total(moves.norm(dim=1).square_())
    scale = BOLDNESS * squares / total(moves).norm(dim=1).square_().clamp_(min=1e-30)
    table.copy_(before.addcmul_(moves, scale.clamp_(max=1)[:, None]))
