"""Keeping summed steps from overshooting.

word2vec moves its rows after every pair. A step here sums its pairs, so a row that it meets n times
moves at n times the learning rate, and left alone that diverges. Three limits prevent it:

- A step has at most 1 / Σ p² centers: the size of the uniform vocabulary whose words collide as often
  as these do. A 30-word vocabulary gets one block a step.
- An output row that is still expected more than MOST_HITS times a step (`the`, as a negative) learns
  at a proportionally lower rate, which moves no optimum.
- When the settings make one center push harder than the defaults do, both limits tighten, and each
  move is also cut to a longest length.
"""

from dataclasses import dataclass

import numpy as np
import torch

from lab.embeddings.settings import Training

MOST_CENTERS, MOST_HITS, LONGEST_MOVE = 1024, 2, 0.5


@dataclass(frozen=True)
class Limits:
    centers: int  # in a step
    damping: torch.Tensor  # [words, 1] each output row's share of the learning rate
    longest_move: float | None

    def shorten(self, moves: torch.Tensor) -> torch.Tensor:
        if self.longest_move is None:
            return moves
        return moves.mul_((self.longest_move / moves.norm(dim=-1, keepdim=True)).clamp_(max=1))


def find_limits(frequencies: np.ndarray, noise: np.ndarray, training: Training, device: torch.device) -> Limits:
    """From how often each word is a center (after subsampling), and how often a negative."""
    own, default = (t.lr * (t.window + 1) * (t.negatives + 1) for t in (training, Training()))
    push = own / default
    p, q = frequencies / frequencies.sum(), noise / noise.sum()
    centers = int(np.clip(1 / (p**2).sum() / max(1, push), 1, MOST_CENTERS))
    hits = centers * (p + training.negatives * q) / (1 + training.negatives)
    damping = torch.tensor(np.minimum(1, MOST_HITS / (hits * push)), dtype=torch.float32, device=device)
    return Limits(centers, damping[:, None], LONGEST_MOVE if push > 1 else None)
