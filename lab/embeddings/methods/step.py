"""What a method's functions are given: some blocks of text, and the vectors of their words. The torch engine makes it.

Shapes: a step has B blocks. A block has L centers, the C words around them, and K negatives. A vector has D numbers.
"""

from dataclasses import dataclass
from typing import Protocol

from torch import Tensor


@dataclass(frozen=True)
class Rows:
    """What some words have in the tables, for a method's `compose`. Without n-grams, their sum and count are 0."""

    own: Tensor  # [words, D]
    ngram_sum: Tensor  # [words, D]
    ngram_count: Tensor  # [words, 1]


class Step(Protocol):
    """Every vector that a step hands out is trained by the loss that uses it."""

    centers: Tensor  # [B, L] words, by their number in the vocabulary
    contexts: Tensor  # [B, C] words
    negatives: Tensor  # [B, K] words
    behavior: Tensor  # [B, L, C] the probability that word2vec samples each pair
    weights: Tensor  # [B, L, C] what the method made of that; the run's history has their mean
    u: Tensor  # [B, L, D]
    v_contexts: Tensor  # [B, C, D]
    v_negatives: Tensor  # [B, K, D]

    def input_rows(self, words: Tensor) -> Tensor:
        """[..., D] these words' own rows."""

    def input_vectors(self, words: Tensor) -> Tensor:
        """[..., D] u of these words, by the method's `compose`."""

    def output_vectors(self, words: Tensor) -> Tensor:
        """[..., D] v of these words."""

    def draw_negatives(self, blocks: int) -> Tensor:
        """[blocks, K] random words, frequent ones more often."""

    def draw_misspellings(self, blocks: int) -> tuple[Tensor, Tensor]:
        """[blocks, L, D] the mean n-gram rows of random misspellings, and [blocks, L] the words that they stand for."""
