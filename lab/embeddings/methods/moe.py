"""Misspelling Oblivious Embeddings: FastText's loss, and one that pulls misspellings toward their words.

For a corpus T, and a set M of pairs of a misspelling m and its expected word e, with l(x) = log(1 + e^-x):

    L = (1 - α) · L_FastText + α · (|T| / |M|) · L_spelling

    L_spelling = Σ_M [ l(s(m, e)) + Σ_n l(-s(m, n)) ]          over some random words n

s(m, e) is the mean of m's n-gram rows, times e's own input row.

Our reconstruction: |T| counts center-context pairs, as L_FastText does, so a center word is owed window + 1 pairs of
M. We draw one pair for every few centers and weight it accordingly, which is the same in expectation.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from lab.embeddings.methods.declaration import option
from lab.embeddings.methods.fasttext import FastText

if TYPE_CHECKING:
    from torch import Tensor

    from lab.embeddings.methods.step import Step


class MOE(FastText):
    name = "moe"
    title = "N-grams and a loss on misspellings"
    version = 3
    color = "#D55E00"
    marker = "diamond"
    reads_misspellings = True

    alpha: float = option(0.05, "α", "The spelling loss's share.", within=(0, 0.99))

    def loss(self, step: Step) -> Tensor:
        if self.alpha == 0:
            return super().loss(step)
        mixed = (1 - self.alpha) * self.text_loss(step) + self.alpha * self.spelling_loss(step)
        return mixed + self.extra_loss(step)

    def spelling_loss(self, step: Step) -> Tensor:
        """This step's share of (|T| / |M|) · L_spelling."""
        blocks = max(1, round(len(step.centers) / self.centers_per_pair()))
        m, expected = step.draw_misspellings(blocks)  # [B, L, D], and [B, L] words
        e = step.input_rows(expected)  # [B, L, D]
        n = step.input_rows(step.draw_negatives(blocks))  # [B, K, D]

        scores = (m * e).sum(-1, keepdim=True)  # [B, L, 1]
        negative_scores = m @ n.mT  # [B, L, K]
        owed = step.centers.numel() * (self.training.window + 1)
        weights = scores.new_full(scores.shape, owed / scores.numel())  # [B, L, 1]
        return self.sampled_loss(scores, weights, negative_scores)

    def centers_per_pair(self) -> float:
        """More pairs are drawn as α grows, so that no single one pushes too hard: one for 6 centers at α = 0.05."""
        return min(8, max(2, 0.3 / self.alpha))
