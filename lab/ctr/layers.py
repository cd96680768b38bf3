"""The matchers' building blocks. Sequences are [batch, channels, length]."""

import math

import torch
from torch import nn
from torch.nn.functional import max_pool1d, normalize, relu

AD_SLOTS = 4  # the cross-convolution pools the ad down to this many places for each query position


def block(filters: int) -> nn.Sequential:
    """Twice: a convolution of width 3, batch norm, ReLU."""
    layers: list[nn.Module] = []
    for _ in range(2):
        layers += [nn.Conv1d(filters, filters, 3, padding=1, bias=False), nn.BatchNorm1d(filters), nn.ReLU()]
    return nn.Sequential(*layers)


def halve() -> nn.Module:
    return nn.MaxPool1d(2, ceil_mode=True)


class CrossConvolution(nn.Module):
    """Join every query position i with every ad position j, convolve along j, ReLU, max-pool along j.

    Our reconstruction convolves each query position's row on its own and pads only the ad half. The
    query half is then the same under all three taps, and the convolution splits into A_i + B_j. Since

        maxpool_j relu(A_i + B_j) = relu(A_i + maxpool_j B_j)

    the k·m joined rows are never built. With `similarity` (our addition), the pooled cosine of each
    pair of positions is one more input to the ReLU.
    """

    def __init__(self, channels: int, filters: int, ad_length: int, similarity: bool) -> None:
        super().__init__()
        self.pool = math.ceil(ad_length / AD_SLOTS)
        self.slots = math.ceil(ad_length / self.pool)
        self.query = nn.Conv1d(channels, filters, 1)  # the three taps' query halves, summed
        self.ad = nn.Conv1d(channels, filters, 3, padding=1, bias=False)
        self.cosine = nn.Parameter(torch.randn(filters, 1, 1)) if similarity else None

    def forward(self, query: torch.Tensor, ad: torch.Tensor) -> torch.Tensor:
        a = self.query(query)  # [B, F, k]
        b = max_pool1d(self.ad(ad), self.pool, ceil_mode=True)  # [B, F, slots]
        joined = a[..., :, None] + b[..., None, :]  # [B, F, k, slots]
        if self.cosine is not None:
            cosines = normalize(query).mT @ normalize(ad)  # [B, k, m]
            joined = joined + self.cosine * max_pool1d(cosines, self.pool, ceil_mode=True)[:, None]
        return relu(joined).flatten(2)  # [B, F, k · slots]
