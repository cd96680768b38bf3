"""The matchers' building blocks.

A sequence is [batch, channels, 1, length], an image one row high. torch's 2-D layers can keep the
channels last in memory, which makes them nearly twice as fast on a CPU as the 1-D ones.
"""

import math

import torch
from torch import nn
from torch.nn.functional import max_pool1d, max_pool2d, relu

AD_SLOTS = 4  # the cross-convolution pools the ad down to this many places for each query position


def sequence(vectors: torch.Tensor) -> torch.Tensor:
    """[B, length, D] → [B, D, 1, length]"""
    return vectors[:, None].permute(0, 3, 1, 2)


def vectors(sequence: torch.Tensor) -> torch.Tensor:
    """[B, D, 1, length] → [B, length, D]"""
    return sequence.permute(0, 2, 3, 1).flatten(1, 2)


def convolution(channels: int, filters: int, *, bias: bool = False) -> nn.Conv2d:
    """Of width 3, keeping the length."""
    return nn.Conv2d(channels, filters, (1, 3), padding=(0, 1), bias=bias)


class BatchNorm(nn.BatchNorm2d):
    """Off the CPU it gets contiguous tensors, forward and backward.

    With the channels last, Apple's GPUs compute wrong gradients (github.com/pytorch/pytorch/issues/181411).
    """

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        if input.is_cpu:
            return super().forward(input)
        normalized = super().forward(input.contiguous())
        if normalized.requires_grad:
            normalized.register_hook(lambda gradient: gradient.contiguous())
        return normalized


def block(filters: int) -> nn.Sequential:
    """Twice: a convolution of width 3, batch norm, ReLU."""
    layers: list[nn.Module] = []
    for _ in range(2):
        layers += [convolution(filters, filters), BatchNorm(filters), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers)


def halve() -> nn.Module:
    return nn.MaxPool2d((1, 2), ceil_mode=True)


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
        self.query = nn.Conv2d(channels, filters, 1)  # the three taps' query halves, summed
        self.ad = convolution(channels, filters)
        self.cosine = nn.Parameter(torch.randn(filters)) if similarity else None

    def forward(
        self, query: torch.Tensor, ad: torch.Tensor, of_query: torch.Tensor, of_ad: torch.Tensor
    ) -> torch.Tensor:
        """`query` and `ad` hold each text once. The other two say which of them each of the B pairs has."""
        a = vectors(self.query(query)).index_select(0, of_query)  # [B, k, F]
        pooled = max_pool2d(self.ad(ad), (1, self.pool), ceil_mode=True)  # [ads, F, 1, slots]
        b = vectors(pooled).index_select(0, of_ad)  # [B, slots, F]
        joined = a[:, :, None] + b[:, None]  # [B, k, slots, F]
        if self.cosine is not None:
            q = _unit(vectors(query)).index_select(0, of_query)  # [B, k, channels]
            d = _unit(vectors(ad)).index_select(0, of_ad)  # [B, m, channels]
            cosines = max_pool1d(q @ d.mT, self.pool, ceil_mode=True)  # [B, k, m] → [B, k, slots]
            joined = joined + self.cosine * cosines[..., None]
        return sequence(relu(joined).flatten(1, 2))  # [B, F, 1, k · slots]


def _unit(rows: torch.Tensor) -> torch.Tensor:
    return rows * (rows.square().sum(-1, keepdim=True) + 1e-6).rsqrt()
