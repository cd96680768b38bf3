"""The four deep matchers: a click's logit from the text of a query and an ad.

    DeepCharMatch   one-hot characters → on each side a convolution and two blocks ┐
    DeepWordMatch   word vectors, no towers                                        ┴→ cross-convolution
                    → twice [block, max-pool] → three dense layers → z,   P(click) = σ(z)

DeepCharPosMatch and DeepWordPosMatch also see the ad's position on the page.

Our reconstruction: the position enters after the text features, so one pass over the text serves
all positions; the character towers max-pool between their blocks; and a frequent word learns a correction to
its pretrained vector.
"""

import math
from typing import NamedTuple

import torch
from torch import nn
from torch.nn.functional import relu

from lab.ctr.models.matchers.layers import CrossConvolution, block, convolution, halve, sequence
from lab.ctr.models.matchers.settings import MatcherSettings


class Text(NamedTuple):
    """A batch's queries, or its ads. A text that several of its B pairs share is read once."""

    vectors: torch.Tensor  # [texts, length, D] one-hot or pretrained; zeros past the end
    rows: torch.Tensor  # [texts, length] each symbol's number among those of the training log; 0 if none
    of_pair: torch.Tensor  # [B] each pair's text


class Matcher(nn.Module):
    """From the cross-convolution on. `positions` is 1 for a model that does not see them."""

    def __init__(self, channels: int, k: int, m: int, positions: int, settings: MatcherSettings) -> None:
        super().__init__()
        filters = settings.filters
        self.cross = CrossConvolution(channels, filters, m, settings.similarity)
        self.blocks = nn.Sequential(block(filters), halve(), block(filters), halve(), nn.Flatten())
        self.dense = nn.Linear(filters * math.ceil(k * self.cross.slots / 4), 2 * filters)
        self.position = nn.Parameter(torch.zeros(positions, 2 * filters))
        self.hidden = nn.Linear(2 * filters, filters)
        self.logit = nn.Linear(filters, 1)

    def read(self, query: Text, ad: Text) -> tuple[torch.Tensor, torch.Tensor]:
        """Each side as a sequence of `channels`: all that the character and the word models differ in."""
        raise NotImplementedError

    def forward(self, query: Text, ad: Text) -> torch.Tensor:
        crossed = self.cross(*self.read(query, ad), query.of_pair, ad.of_pair)  # [B, F, 1, k · slots]
        text = self.dense(self.blocks(crossed))  # [B, 2F]
        placed = relu(text[:, None] + self.position)  # [B, positions, 2F]
        return self.logit(relu(self.hidden(placed)))[..., 0]  # [B, positions]

    def initialize(self, click_rate: float) -> None:
        """He initialization, but for the last layer, which starts near the mean click rate."""
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d | nn.Linear) and layer is not self.logit:
                nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        nn.init.constant_(self.logit.bias, math.log(click_rate / (1 - click_rate)))


def tower(alphabet: int, filters: int) -> nn.Sequential:
    return nn.Sequential(convolution(alphabet, filters, bias=True), block(filters), halve(), block(filters))


class DeepCharMatch(Matcher):
    def __init__(self, alphabet: int, positions: int, settings: MatcherSettings) -> None:
        filters = settings.filters
        k = math.ceil(settings.query_length / 2)  # a tower halves its input
        m = math.ceil(settings.ad_length / 2)
        super().__init__(filters, k, m, positions, settings)
        self.query_tower = tower(alphabet, filters)
        self.ad_tower = tower(alphabet, filters)

    def read(self, query: Text, ad: Text) -> tuple[torch.Tensor, torch.Tensor]:
        return self.query_tower(sequence(query.vectors)), self.ad_tower(sequence(ad.vectors))


class DeepWordMatch(Matcher):
    def __init__(self, words: int, dim: int, positions: int, settings: MatcherSettings) -> None:
        super().__init__(dim, settings.query_length, settings.ad_length, positions, settings)
        self.corrections = nn.Embedding(words + 1, dim, padding_idx=0)
        nn.init.zeros_(self.corrections.weight)

    def read(self, query: Text, ad: Text) -> tuple[torch.Tensor, torch.Tensor]:
        query_words = query.vectors + self.corrections(query.rows)  # [queries, k, D]
        ad_words = ad.vectors + self.corrections(ad.rows)  # [ads, m, D]
        return sequence(query_words), sequence(ad_words)
