"""The two-tower model (our addition). One table of rows serves both towers.

    word:      x_w = own_w + 4 · mean of the rows of w's character n-grams
    query:     q = unit(Σ_w x_w)
    document:  d = unit(Σ_i g_i · x_{w_i})
    loss:      -log softmax_j(q_i · d_j / τ) at j = i

Query i of a batch belongs to document i, and the batch's other documents are its negatives. A word's length learns to
act as its weight. The gate g_i lets judgments teach which of a document's words name the thing itself: it depends on
the word's position and on the words around it, so that `drill` can count less in "case for drill".
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding, embedding_bag, normalize, pad

from lab.retrieval.two_tower.vectors import TEMPERATURE

NGRAM_WEIGHT = 4.0  # of the mean of a word's n-gram rows, beside its own row


class TwoTower(nn.Module):
    """The rows are handed in, so that autograd sees only those of one batch. The gates are parameters."""

    def __init__(self, longest: int, own_rows: int) -> None:
        super().__init__()
        self.from_start = nn.Parameter(torch.zeros(longest))
        self.from_end = nn.Parameter(torch.zeros(longest))
        # A word has four effects: on its own gate, on the previous word's, on the next one's, and on all later ones.
        self.by_word = nn.Parameter(torch.zeros(own_rows, 4))

    def words(self, own: Tensor, ngram_mean: Tensor) -> Tensor:
        """[words, D]"""
        return own + NGRAM_WEIGHT * ngram_mean

    def gates(self, own_rows: Tensor, present: Tensor) -> Tensor:
        """[B, L] from each word's own row [B, L]. `present` is False at the padding. All gates start at 1."""
        positions = torch.arange(own_rows.shape[1], device=own_rows.device)  # [L]
        words_after = (present.sum(dim=1, keepdim=True) - 1 - positions).clamp(min=0)  # [B, L]
        effects = embedding(own_rows, self.by_word) * present[..., None]  # [B, L, 4]
        on_itself, on_previous, on_next, on_later = effects.unbind(dim=2)  # [B, L] each

        by_position = self.from_start[positions] + self.from_end[words_after]
        by_neighbors = pad(on_next[:, :-1], (1, 0)) + pad(on_previous[:, 1:], (0, 1))
        by_earlier = 0.3 * (on_later.cumsum(dim=1) - on_later)
        return (by_position + on_itself + by_neighbors + by_earlier).clamp(max=5).exp()

    def texts(self, words: Tensor, texts: Tensor, present: Tensor, gates: Tensor | None = None) -> Tensor:
        """[B, D] unit vectors. `texts` [B, L] holds rows of `words` [words, D]."""
        lengths = present.sum(dim=1)  # [B]
        starts = lengths.cumsum(dim=0) - lengths
        weights = None if gates is None else gates[present]
        sums = embedding_bag(texts[present], words, starts, mode="sum", per_sample_weights=weights)  # [B, D]
        return normalize(sums, dim=1)

    def loss(self, queries: Tensor, documents: Tensor, is_false_negative: Tensor) -> Tensor:
        """`is_false_negative` [B, B] is True where another query's document j suits query i too."""
        logits = (queries / TEMPERATURE) @ documents.T  # [B, B]
        logits = logits.masked_fill_(is_false_negative, -torch.inf)
        own_document = torch.arange(len(queries), device=queries.device)  # [B]
        return cross_entropy(logits, own_document, reduction="sum")
