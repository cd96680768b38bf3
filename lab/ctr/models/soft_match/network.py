"""The network of soft match. With m a pair's few features of meaning, x all of its features and K its remembered keys:

    z = b · m + f · (a · x + MLP(x)) + Σ_{k ∈ K} w_k                 P(click) = σ(z) · σ(e_position)

What x teaches, such as the usual length of a title, holds only for ads like the log's. So it counts as far as the ad is
familiar, by f from 0 to 1, and an ad of all new words is judged by meaning alone.

The second factor is the chance that the ad is looked at, as in a position-based click model. Without positions it is 1.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

HIDDEN = 64


class Network(nn.Module):
    def __init__(self, meanings: int, features: int, keys: int, positions: int) -> None:
        super().__init__()
        self.general = nn.Linear(meanings, 1)
        self.linear = nn.Linear(features, 1)
        self.deep = nn.Sequential(nn.Linear(features, HIDDEN), nn.GELU(), nn.Dropout(0.2), nn.Linear(HIDDEN, 1))
        self.wide = nn.Parameter(torch.zeros(keys))
        self.examined = nn.Parameter(torch.full((positions,), 1.0))

    def forward(self, m: Tensor, x: Tensor, familiar: Tensor, keys: Tensor, owners: Tensor) -> Tensor:
        """[B, positions] log P(click).

        From m [B, semantic features], x [B, features], familiar [B], and all keys [N] with the pairs that own them [N].
        """
        by_meaning = self.general(m)[:, 0]  # [B]
        by_habit = familiar * (self.linear(x) + self.deep(x))[:, 0]  # [B]
        from_memory = torch.zeros_like(by_meaning).index_add(0, owners, self.wide.index_select(0, keys))  # [B]
        attractive = logsigmoid(by_meaning + by_habit + from_memory)[:, None]  # [B, 1]
        if len(self.examined) == 0:
            return attractive
        return attractive + logsigmoid(self.examined)  # [B, positions]


def count_loss(log_p: Tensor, clicks: Tensor, impressions: Tensor) -> Tensor:
    """The cross-entropy of so many clicks in so many impressions."""
    log_not_p = torch.log(-torch.expm1(log_p.clamp(max=-1e-7)))
    return -(clicks * log_p + (impressions - clicks) * log_not_p).sum()
