"""Skip-gram with negative sampling over the pairs of tokens that the sessions hold."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import torch
from torch.nn.functional import embedding, softplus

from lab.ctr.models.search2vec.sessions import TOKENS

DIM = 32
NEGATIVES = 5
SHARED_NEGATIVES = 64  # The mean loss of this many contexts of a batch stands for a negative sample's loss.
BATCH = 2048
LEARNING_RATE = 0.02
EPOCHS = 20
FEWEST_STEPS = 20  # An epoch has at least this many steps.


def _loss(center: torch.Tensor, context: torch.Tensor, signs: torch.Tensor) -> torch.Tensor:
    """`center` and `context` are [B, DIM]. A sign is 1 for tokens that met, and -1 for a skipped ad."""
    scores = (center * context).sum(1)  # [B]
    negative_scores = center @ context[:SHARED_NEGATIVES].T  # [B, shared] with other pairs' contexts
    negative_loss = softplus(negative_scores).mean(1)  # [B]
    losses = softplus(-signs * scores) + (signs > 0) * NEGATIVES * negative_loss
    return losses.sum()


def vectors_by_epoch(together: pd.DataFrame, skips: pd.DataFrame, tokens: int, seed: int) -> Iterator[np.ndarray]:
    """The [tokens, DIM] vectors after each epoch."""
    rng = np.random.default_rng(seed)
    examples = pd.concat([together.assign(sign=1.0), skips.assign(sign=-1.0)])
    token_pairs = examples[TOKENS].to_numpy()
    signs = examples["sign"].to_numpy(dtype=np.float32)
    chances = examples["weight"].to_numpy() ** 0.75  # frequent pairs are damped, as subsampling does in word2vec
    chances = chances / chances.sum()
    steps = max(FEWEST_STEPS, 2 * len(examples) // BATCH)
    batch_size = min(BATCH, len(examples))

    start = rng.normal(0, 0.1 / DIM, (tokens, DIM))
    u = torch.tensor(start, dtype=torch.float32, requires_grad=True)
    v = torch.zeros_like(u, requires_grad=True)
    optimizer = torch.optim.SparseAdam([u, v], lr=LEARNING_RATE)
    for _ in range(EPOCHS):
        for batch in rng.choice(len(examples), (steps, batch_size), p=chances):
            drawn = rng.permuted(token_pairs[batch], axis=1)  # [B, 2] either one may be the center
            center = embedding(torch.from_numpy(drawn[:, 0]), u, sparse=True)  # [B, DIM]
            context = embedding(torch.from_numpy(drawn[:, 1]), v, sparse=True)  # [B, DIM]
            loss = _loss(center, context, torch.from_numpy(signs[batch]))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        yield (u + v).detach().numpy()
