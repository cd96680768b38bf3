"""FastText: skip-gram whose input vector is built from the word's spelling.

With z_w the word's own row, and z_g a row for each of its character n-grams g (`<wa`, `wat`, `ate`, … of `<water>`):

    u_w = (z_w + Σ_g z_g) / (1 + the number of n-grams)

The thesis writes a sum; fastText and gensim take this mean. A spelling outside the vocabulary has no row of its own,
and gets the mean of its n-grams' rows. Everything else is skip-gram.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from lab.embeddings.methods.declaration import WithNgrams
from lab.embeddings.methods.skipgram import SkipGram

if TYPE_CHECKING:
    from torch import Tensor

    from lab.embeddings.methods.step import Rows


class FastText(WithNgrams, SkipGram):
    name = "subword"  # `fasttext` is gensim's
    title = "Skip-gram with character n-grams"
    version = 3
    color = "#0072B2"
    marker = "circle"

    def compose(self, rows: Rows) -> Tensor:
        total = rows.own + rows.ngram_sum  # [words, D]
        return total / (1 + rows.ngram_count)
