"""Merging the tables of processes that each trained on their own share of the corpus.

Summing their moves would correct a frequent word's error once for each process, and averaging them would
slow a rare word that only one process met. So a row moves by the sum S of its moves d_i, scaled by

    min(1, BOLDNESS · Σ |d_i|² / |S|²)

which sums moves at right angles (the idea of Adasum, Maleki et al., 2021). Equal moves give BOLDNESS times
their mean: at 1 the vectors learn more slowly than in one process, and from 2 on an error would not shrink.

All rows of a table share one direction, that of their mean. The loss is steep along it, so a bold move overshoots
there, and a rare word's move along it hides what the word learnt in the others. That part of a move is therefore
scaled apart, with a boldness of 1. This is our addition.
"""

from collections.abc import Callable

import numpy as np
import torch

from lab.runtime.torchrun import Cluster

BOLDNESS = 1.5  # chosen on MEN, MTurk-287 and SimLex


def merge(table: torch.Tensor, before: torch.Tensor, total: Callable[[torch.Tensor], torch.Tensor]) -> None:
    """Both tables become the merged one. `total` sums a tensor over the processes, in place."""
    common = torch.nn.functional.normalize(before.mean(0), dim=0)  # [D]
    moves = table - before  # [rows, D]
    along = moves @ common  # [rows]
    across = moves.addr_(along, common, alpha=-1)  # [rows, D] in place, as a table is large
    before.add_(_combined(across, BOLDNESS, total))
    before.addmm_(_combined(along[:, None], 1, total), common[None])
    table.copy_(before)


def _combined(moves: torch.Tensor, boldness: float, total: Callable[[torch.Tensor], torch.Tensor]) -> torch.Tensor:
    """This process's moves become the scaled sum of everyone's."""
    squares = total(moves.norm(dim=1).square())  # [rows] Σ |d_i|²
    summed = total(moves)  # [rows, D] S
    scale = boldness * squares / summed.norm(dim=1).square().clamp(min=1e-30)  # [rows]
    return summed.mul_(scale.clamp(max=1)[:, None])


class Merger:
    """Merges an engine's tables after each stage, and keeps the checkpoint that a stopped job resumes from."""

    def __init__(self, cluster: Cluster, tables: dict[str, np.ndarray | torch.Tensor], loss_sums: np.ndarray) -> None:
        self.cluster = cluster
        self.tables = {name: torch.as_tensor(table) for name, table in tables.items()}  # the same memory
        self.state = self.tables | {"watched": torch.from_numpy(loss_sums), "stage": torch.tensor(0)}
        cluster.resume(self.state)
        self.before = {name: table.clone() for name, table in self.tables.items()}

    @property
    def stage(self) -> int:
        """The next one to train."""
        return int(self.state["stage"])

    def end_stage(self) -> None:
        for name, table in self.tables.items():
            merge(table, self.before[name], self.cluster.sum)
        self.state["stage"] += 1
        self.cluster.save(self.state)
